import { activityRecords, foreground, requireAwake } from "../../device/app.ts";
import type { Device } from "../../device/open.ts";
import { homePackage } from "../../device/start.ts";
import type { Step } from "../../journey/step-schema.ts";
import { bringsAppBack } from "../../journey/steps.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { abortable } from "../../platform/time.ts";
import { isPermissionPrompt } from "../../replay/index.ts";
import { loadProject, type Project } from "../../workspace/config.ts";
import type { DoFlags } from "./do.ts";

interface Choice {
  /** The config's app, or that of `--package`. */
  named: Project | undefined;
  flags: DoFlags;
  first: Step | undefined;
  context: CommandContext;
}

export interface ChosenApp {
  project: Project;
  /** Another app is in front, and the first step knows it. */
  outsideApp: boolean;
  warning?: string;
}

/** The app that the steps are for: the one that they start, or else the one in front. */
export async function chooseApp(device: Device, { named, flags, first, context }: Choice): Promise<ChosenApp> {
  if (named && flags.launch) return { project: named, outsideApp: false };
  const [front, home] = await abortable(
    Promise.all([frontPackage(device), homePackage(device.shell), requireAwake(device.shell)]),
    context.signal,
  );
  if (named && front === named.packageName) return { project: named, outsideApp: false };
  if (named && first && bringsAppBack(first)) return { project: named, outsideApp: true };
  // A step that was meant for an app which has crashed or was never started must not press the launcher's icons.
  const isHome = front === undefined || front === home;
  if (isHome || flags.package || (named && flags.save)) {
    const shown = isHome ? "The home screen" : front;
    throw new Failure("CONFIG_INVALID", `${shown} is in front, not ${named?.packageName ?? "an app"}.`, {
      hint: named
        ? "Add --launch to start the app. If it has crashed, `taphound observe --logcat-lines 40` shows why."
        : "Start the app with --launch --package com.example.app.",
    });
  }
  const project = loadProject({ ...flags, package: front }, context);
  if (!named) return { project, outsideApp: false };
  return {
    project: { ...project, launchActivity: undefined },
    outsideApp: false,
    warning: `The steps were for ${front}, which was in front. --launch starts ${named.packageName}.`,
  };
}

/** A permission prompt belongs to the app under it. */
async function frontPackage({ shell }: Device): Promise<string | undefined> {
  const front = (await foreground(shell)).foreground;
  if (!front || !isPermissionPrompt(front)) return front?.packageName;
  return (await activityRecords(shell)).find((record) => !isPermissionPrompt(record))?.packageName;
}

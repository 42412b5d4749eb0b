import { installedApp, pidsOf, requireAwake } from "../device/app.ts";
import { recentLog } from "../device/app-log.ts";
import type { BackendDescriptor } from "../device/backends/index.ts";
import { type Device, openDevice } from "../device/open.ts";
import type { Component } from "../device/parse/activities.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { saveTemporaryFile } from "../platform/temporary.ts";
import { type Element, layoutOf } from "../screen/layout.ts";
import { outlineOf } from "../screen/outline.ts";
import { chooseBackend, defaultConfig, loadProjectIfAny, type ProjectFlags } from "../workspace/config.ts";
import { projectSecrets } from "../workspace/journeys/secrets.ts";
import { resolveProject } from "../workspace/layout.ts";
import { takeScreenshot } from "./run/screenshot.ts";
import { settle } from "./step/wait.ts";
import { ScreenWatch } from "./watch/screen-watch.ts";

export interface ObserveFlags extends ProjectFlags {
  device?: string;
  logcatLines?: number;
  outline?: boolean;
  screenshot?: boolean;
}

export interface Observation {
  deviceSerial: string;
  packageName: string;
  /** Only while the app is in front. */
  activity?: string;
  foreground: Component;
  /** The layout is that of a system dialog, which hides the Activity. */
  systemDialog?: true;
  uiBackend: BackendDescriptor;
  uiCaptureDurationMs: number;
  /** False when the screen was still moving. */
  settled: boolean;
  layout?: Element[];
  outline?: string[];
  logcat?: string[];
  screenshotPath?: string;
}

/** Shows what is in front. It installs nothing, launches nothing and touches nothing. */
export async function observe(flags: ObserveFlags, context: CommandContext): Promise<Observation> {
  const { env, signal, progress } = context;
  const project = loadProjectIfAny(flags, context);
  const config = project?.config ?? defaultConfig("no.app");
  const backend = chooseBackend(flags.backend, env, config);
  const root = resolveProject(context.cwd, flags.project);
  const secrets = projectSecrets(root, env);
  await using device = await openDevice({
    env,
    root,
    serial: flags.device,
    backend,
    config,
    signal,
    progress,
    label: "taphound observe",
    readOnly: true,
  });
  await requireAwake(device.shell);
  const app = project && { packageName: project.packageName, onPids: () => {} };
  const watch = new ScreenWatch({ device, config, signal, app, secrets });
  const { sample, settled } = await settle(watch);
  const { foreground, screen } = sample;
  const packageName = project?.packageName ?? foreground.packageName;
  const [logcat, picture] = await Promise.all([
    flags.logcatLines ? lastLines(device, packageName, flags.logcatLines) : undefined,
    flags.screenshot ? takeScreenshot({ device, secrets, watch }) : undefined,
  ]);
  return {
    deviceSerial: device.serial,
    packageName,
    activity: foreground.packageName === packageName ? foreground.activity : undefined,
    foreground,
    systemDialog: screen.systemDialog,
    uiBackend: (await device.ui).descriptor,
    uiCaptureDurationMs: Math.round(sample.readUntil - sample.readFrom),
    settled,
    ...secrets.maskData(flags.outline ? { outline: outlineOf(screen) } : { layout: layoutOf(screen) }),
    logcat: logcat?.map((line) => secrets.mask(line)),
    screenshotPath: picture && saveTemporaryFile("screen.png", picture.png),
  };
}

async function lastLines(device: Device, packageName: string, count: number): Promise<string[]> {
  const [{ ownUid }, pids = []] = await Promise.all([
    installedApp(device.shell, packageName),
    pidsOf(device.shell, packageName),
  ]);
  return recentLog(device, packageName, { uid: ownUid, pids }, count);
}

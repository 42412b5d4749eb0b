import { installedApp, pidsOf, requireAwake } from "../device/app.ts";
import { recentLog } from "../device/app-log.ts";
import type { BackendDescriptor } from "../device/backends/index.ts";
import { type Device, openDevice } from "../device/open.ts";
import type { Component } from "../device/parse/activities.ts";
import { captureScreen } from "../device/screenshot.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { saveTemporaryFile } from "../platform/temporary.ts";
import { type Element, layoutOf } from "../screen/layout.ts";
import { outlineOf } from "../screen/outline.ts";
import type { Screen } from "../screen/screen.ts";
import { blackOut } from "../secrets/black-out.ts";
import { chooseBackend, defaultConfig, loadProjectIfAny, type ProjectFlags } from "../workspace/config.ts";
import { resolveProject } from "../workspace/layout.ts";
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
export async function observe(flags: ObserveFlags, host: CommandContext): Promise<Observation> {
  const { env, signal, progress } = host;
  const project = loadProjectIfAny(flags, host);
  const config = project?.config ?? defaultConfig("no.app");
  const backend = chooseBackend(flags.backend, env, config);
  await using device = await openDevice({
    env,
    root: resolveProject(host.cwd, flags.project),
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
  const { sample, settled } = await settle(new ScreenWatch({ device, config, signal, app }));
  const { foreground, screen } = sample;
  const packageName = project?.packageName ?? foreground.packageName;
  const [logcat, screenshotPath] = await Promise.all([
    flags.logcatLines ? lastLines(device, packageName, flags.logcatLines) : undefined,
    flags.screenshot ? saveScreenshot(device, screen) : undefined,
  ]);
  return {
    deviceSerial: device.serial,
    packageName,
    activity: foreground.packageName === packageName ? foreground.activity : undefined,
    foreground,
    uiBackend: (await device.ui).descriptor,
    uiCaptureDurationMs: Math.round(sample.readUntil - sample.readFrom),
    settled: settled,
    ...(flags.outline ? { outline: outlineOf(screen) } : { layout: layoutOf(screen) }),
    logcat,
    screenshotPath,
  };
}

async function lastLines(device: Device, packageName: string, count: number): Promise<string[]> {
  const [{ ownUid }, pids = []] = await Promise.all([
    installedApp(device.shell, packageName),
    pidsOf(device.shell, packageName),
  ]);
  return recentLog(device, packageName, { uid: ownUid, pids }, count);
}

async function saveScreenshot(device: Device, { nodes, tree }: Screen): Promise<string> {
  const passwords = nodes.filter(({ password, text }) => password && text).map(({ bounds }) => bounds);
  const image = blackOut(await captureScreen(device), passwords, tree.display.width);
  return saveTemporaryFile("screen.png", image);
}

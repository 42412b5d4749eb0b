/** All the ways in which generation looks at the app without acting on it. */
import type { WindowRecord } from "../../device/parse/windows.ts";
import { listWindows } from "../../device/windows.ts";
import { type Failure, toFailure } from "../../platform/failure.ts";
import { abortable, inBackground, now, sleep } from "../../platform/time.ts";
import { type AppSession, apart, diagnose, type ScreenSample, settle, takeScreenshot } from "../../replay/index.ts";

/** How long a launch's first screen may offer nothing to do before it is taken for the real one. */
const SPLASH_MS = 3_000;

/** The latest sample, however old. */
export function lastSample(app: AppSession): ScreenSample | undefined {
  return app.watch.last;
}

/** The latest sample if it has only just been taken, or else a new one. */
export function currentSample(app: AppSession): Promise<ScreenSample> {
  return app.watch.current();
}

export async function nextSample(app: AppSession, pauseMs = 0): Promise<ScreenSample> {
  if (pauseMs > 0) await sleep(pauseMs, app.signal);
  return app.watch.read();
}

export async function settledSample(app: AppSession): Promise<ScreenSample> {
  return (await settle(app.watch)).sample;
}

/** The settled screen after a launch. A splash screen settles too, but offers nothing to do, so it is waited out. */
export async function sampleAfterSplash(app: AppSession): Promise<ScreenSample> {
  const deadline = now() + SPLASH_MS;
  for (;;) {
    const sample = await settledSample(app);
    const usable = sample.screen.nodes.some((node) => node.clickable || node.editable || node.scrollable);
    if (usable || now() >= deadline) return sample;
    await nextSample(app);
  }
}

/** The real cause of an error, such as a crash or a lost device, with secrets masked. */
export function explain(app: AppSession, error: unknown): Promise<Failure> {
  return diagnose(app, error);
}

/** No check depends on the picture, and some windows forbid one, so a failure is only a warning. */
export function screenshotOrWarn(app: AppSession, warnings: string[]): Promise<Uint8Array | undefined> {
  return abortable(
    takeScreenshot(app).then(({ png }) => png),
    app.options.signal,
  ).catch((error) => {
    warnings.push(`There is no screenshot: ${toFailure(error).message}`);
    return undefined;
  });
}

/** What a snapshot needs from the device, beside its sample. */
export interface Surroundings {
  pid: number | undefined;
  windows: WindowRecord[];
  image: Uint8Array | undefined;
  warnings: string[];
}

/**
 * Call it before waiting for the screen to settle, and call the result afterwards. Listing the windows is slow, so it
 * begins once the screen has been unchanged for a third of the settle time.
 */
export function watchSurroundings(app: AppSession): (screenshot: boolean) => Promise<Surroundings> {
  const { watch, device } = app;
  let listing: Promise<WindowRecord[]> | undefined;
  const unsubscribe = watch.subscribe(({ latest, unchangedSince }) => {
    if (unchangedSince === latest) listing = undefined;
    if (apart(unchangedSince, latest) >= watch.settleMs / 3) listing ??= inBackground(listWindows(device.shell));
  });
  return async (screenshot) => {
    unsubscribe();
    const warnings: string[] = [];
    const picture = screenshot ? screenshotOrWarn(app, warnings) : undefined;
    const all = Promise.all([listing ?? listWindows(device.shell), picture, app.prepared]);
    const [windows, image] = await abortable(all, app.signal);
    return { pid: app.pid, windows, image, warnings };
  };
}

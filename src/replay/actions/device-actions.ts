import { startActivity } from "../../device/app.ts";
import { rotate as setOrientation } from "../../device/changes/rotation.ts";
import type { ScreenSample } from "../../device/screen/sample.ts";
import { KEY_CODES, type KeyName, type StepOf } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { slug } from "../../platform/files.ts";
import { ready, readyForKey } from "../rules/ready.ts";
import { takeScreenshot } from "../run/evidence.ts";
import { launchApp, resumeApp } from "../run/launch.ts";
import type { StepRun } from "../step/step-run.ts";
import { NotYet, settle, waitFor } from "../step/wait.ts";

export async function pressKey(run: StepRun, key: KeyName): Promise<void> {
  await run.act(await readyForKey(run), (input) => input.key(KEY_CODES[key]));
}

export async function hideKeyboard(run: StepRun): Promise<void> {
  const { watch, timeoutMs } = run.app;
  // With no keyboard up Back would navigate, so one that is about to come or go must have done so.
  await readyForKey(run);
  await settle(watch);
  const sample = await readyForKey(run);
  if (!sample.screen.keyboard) return run.begin(sample);
  await run.act(sample, (input) => input.key(KEY_CODES.back));
  await waitFor(
    watch,
    timeoutMs,
    ({ screen }) => screen.keyboard && new NotYet("ACTION_FAILED", "the keyboard to close", "it is still up"),
  );
}

export async function openLink(run: StepRun<StepOf<"openLink">>): Promise<void> {
  const { device, packageName, timeoutMs } = run.app;
  const intent = { packageName, target: { url: run.step.url } };
  const refusal = await run.act(await readyAnywhere(run), () => startActivity(device.shell, intent, timeoutMs));
  if (!refusal) return;
  throw new Failure("ACTION_FAILED", `${packageName} did not open ${run.step.url}: ${refusal}`, {
    hint: "Check the link against the intent filters in the app's manifest.",
  });
}

export async function rotate(run: StepRun<StepOf<"rotate">>): Promise<void> {
  const { device, watch, timeoutMs } = run.app;
  const { orientation } = run.step;
  await run.act(await ready(run, (sample) => sample), () => setOrientation(device, orientation));
  await waitFor(watch, timeoutMs, ({ screen }) => {
    const { width, height } = screen.tree.display;
    if (width > height === (orientation === "landscape")) return undefined;
    return new NotYet("ACTION_FAILED", `the screen to turn to ${orientation}`, `it stays ${width}x${height}`, {
      hint: "The Activity may be locked to one orientation.",
    });
  });
}

export async function relaunch(run: StepRun<StepOf<"relaunch">>): Promise<void> {
  const { app, step } = run;
  const { permissions = app.options.launch?.permissions, extras = app.options.launch?.extras, clearState, url } = step;
  const sample = await readyAnywhere(run);
  // A crash that the last step caused must not be swept away with the process.
  await settle(app.watch);
  await app.log.sync();
  await run.act(sample, () =>
    (step.keepRunning ? resumeApp : launchApp)(app, { clearState, permissions, extras, url }),
  );
}

export async function screenshot(run: StepRun<StepOf<"screenshot">>): Promise<void> {
  const { app, step } = run;
  await ready(run, (sample) => sample);
  await run.begin((await settle(app.watch)).sample);
  const path = `screenshots/${run.id}-${slug(app.secrets.mask(step.name))}.png`;
  app.files.set(path, await takeScreenshot(app));
  run.report.screenshotPath = path;
}

/** A link and a relaunch bring the app back, so after the Home key they do not ask for it to be in front. */
function readyAnywhere(run: StepRun): Promise<ScreenSample> {
  return run.app.leadsTo.away ? run.app.watch.current() : ready(run, (sample) => sample);
}

import { resolveLabel } from "../../device/android-cli.ts";
import type { Stroke } from "../../device/backends/backend.ts";
import type { ScreenSample } from "../../device/screen/sample.ts";
import type { StepOf } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import { type SwipePath, swipePath } from "../../screen/swipe-path.ts";
import type { Point, Rect, UiNode } from "../../screen/tree.ts";
import { moving, ready, readyTarget, touchable } from "../rules/ready.ts";
import { maskImage } from "../run/evidence.ts";
import type { StepRun } from "../step/step-run.ts";
import { NotYet } from "../step/wait.ts";

export async function tap(run: StepRun, locator: Locator): Promise<void> {
  const { step } = run;
  const { sample, point, bounds } = await readyTarget(run, locator).then(
    (target) => ({ ...target, bounds: target.node.bounds }),
    (error) => fallBack(run, error),
  );
  run.report.touch = { bounds, points: [point] };
  await run.act(sample, async (input) => {
    if (step.action === "longClick") return input.press(point, step.durationMs);
    if (step.action !== "doubleClick") return input.tap(point);
    if (await input.doubleTap(point)) return;
    const message = "The two taps may not have been 40 to 300 ms apart, as a double tap must be.";
    run.app.doubtLastAction(
      new Failure("INPUT_UNAVAILABLE", message, { hint: "Use `--backend resident`, on a machine that is less busy." }),
    );
  });
}

/** Only a locator that found nothing falls back: never an ambiguous one, nor one whose evidence has changed. */
async function fallBack(run: StepRun, error: unknown): Promise<{ sample: ScreenSample; point: Point; bounds?: Rect }> {
  const { app, step } = run;
  const label = "fallback" in step ? step.fallback?.label : undefined;
  const missing = error instanceof Failure && error.code === "LOCATOR_NOT_FOUND" && !error.details?.evidenceMismatch;
  if (!label || !missing) throw error;
  const sample = await app.watch.current();
  const { point, image } = await resolveLabel(app.device, label);
  const annotatedScreenshotPath = `steps/${run.id}-fallback-annotated.png`;
  app.files.set(annotatedScreenshotPath, await maskImage(app, image, sample.screen.tree));
  run.report.locator = {
    status: point ? "found" : "failed",
    fallbackUsed: !!point,
    fallbackLabel: label,
    annotatedScreenshotPath,
  };
  if (!point)
    throw new Failure(error.code, `${error.message} The fallback label ${label} is not on the screen either.`, error);
  return { sample, point };
}

export async function swipe(run: StepRun<StepOf<"swipe">>): Promise<void> {
  const { locator, direction = "up", from, to, toEdge, distancePercent: share, durationMs } = run.step;
  const pathOn = (screen: Screen, node?: UiNode): SwipePath => swipePath(screen, node, { direction, share, toEdge });
  const target = locator && (await readyTarget(run, locator, pathOn));
  const sample = target?.sample ?? (await readyWindow(run));
  const { width, height } = sample.screen.tree.display;
  const onDisplay = ({ x, y }: Point): Point => ({ x: Math.round(x * (width - 1)), y: Math.round(y * (height - 1)) });
  const path = from && to ? { point: onDisplay(from), to: onDisplay(to) } : pathOn(sample.screen, target?.node);
  if (!("point" in path)) throw new Failure("ACTION_FAILED", `The window is covered by ${path.coveredBy}.`);
  await stroke(run, sample, { from: path.point, to: path.to, durationMs, style: "fling" }, target?.node.bounds);
}

export async function drag(run: StepRun<StepOf<"drag">>): Promise<void> {
  const { locator, to, durationMs } = run.step;
  await readyTarget(run, locator);
  const [source, destination] = await ready(run, (sample) => {
    const start = touchable(run.app.watch, sample, locator);
    if (start instanceof NotYet) return start;
    const end = touchable(run.app.watch, sample, to);
    return end instanceof NotYet ? end : ([start, end] as const);
  });
  await stroke(
    run,
    source.sample,
    { from: source.point, to: destination.point, durationMs, style: "drag" },
    source.node.bounds,
  );
}

export function stroke(run: StepRun, sample: ScreenSample, wanted: Stroke, bounds?: Rect): Promise<void> {
  run.report.touch ??= { bounds, points: [wanted.from, wanted.to] };
  return run.act(sample, (input) => input.stroke(wanted));
}

/** With no element to wait for, the first elements of the window stand in: they move when it slides in. */
function readyWindow(run: StepRun): Promise<ScreenSample> {
  return ready(run, (sample) => {
    const problem = moving(run.app.watch, "the window to rest", (screen) => [
      screen.keyboard,
      ...screen.nodes.slice(0, 4).map(({ bounds }) => bounds),
    ]);
    return problem ?? sample;
  });
}

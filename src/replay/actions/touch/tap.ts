import { resolveLabel } from "../../../device/android-cli.ts";
import type { Input } from "../../../device/backends/backend.ts";
import type { Tap } from "../../../journey/actions/tap-keys.ts";
import { Failure } from "../../../platform/failure.ts";
import { aimAt } from "../../../screen/aim.ts";
import type { Point } from "../../../screen/tree.ts";
import { wordMapOf } from "../../../secrets/picture.ts";
import { readyPoint, type Target } from "../../rules/ready.ts";
import { maySlide } from "../../rules/slide.ts";
import { ready, readyTarget } from "../../step/await-ready.ts";
import type { StepRun } from "../../step/step-run.ts";
import { watchUntil } from "../../step/wait.ts";
import { afterSlide } from "./after-slide.ts";

type Send = (input: Input, point: Point) => Promise<void>;

/**
 * Waits for the element and sends a touch to it; if there is none, to the point that a `fallback` label stands for.
 * A touch that `holds` must also wait for its window's slide.
 */
export async function touchElement(run: StepRun, tap: Tap, send: Send, { holds = false } = {}): Promise<void> {
  const { locator, at, force, fallback } = tap;
  if (!locator) return touchDisplay(run, at as Point, send);
  const find = (): Promise<Target> => readyTarget(run, locator, (screen, node) => aimAt(screen, node, tap), force);
  let target: Target;
  try {
    target = await (holds ? afterSlide(run, find) : find());
  } catch (error) {
    // Only a locator that found nothing falls back: never an ambiguous one, nor one whose evidence has changed.
    const missing = error instanceof Failure && error.code === "LOCATOR_NOT_FOUND" && !error.details?.evidenceMismatch;
    if (!fallback || !missing) throw error;
    return touchLabel(run, fallback.label, error, send);
  }
  run.report.touch = { bounds: target.node.bounds, points: [target.point] };
  await run.touch(target, (input) => send(input, target.point));
  if (target.node.clipped && target.doubt) run.doubt(new Failure("INPUT_UNAVAILABLE", target.doubt));
}

async function touchDisplay(run: StepRun, shares: Point, send: Send): Promise<void> {
  const { seen, point } = await ready(run, (seen) => maySlide(seen) ?? readyPoint(seen, shares));
  run.report.touch = { points: [point] };
  await run.act(seen, (input) => send(input, point));
}

async function touchLabel(run: StepRun, label: string, missing: Failure, send: Send): Promise<void> {
  const { app, report } = run;
  const seen = await watchUntil(app.watch, (seen) => seen);
  const { point, image } = await resolveLabel(app.device, label);
  const annotatedScreenshotPath = `steps/${run.id}-fallback-annotated.png`;
  app.evidence.addPicture(annotatedScreenshotPath, { png: image, words: wordMapOf(seen.latest.screen.tree) });
  report.locator = {
    status: point ? "found" : "failed",
    fallbackUsed: !!point,
    fallbackLabel: label,
    annotatedScreenshotPath,
  };
  if (!point) {
    const message = `${missing.message} The fallback label ${label} is not on the screen either.`;
    throw new Failure(missing.code, message, missing);
  }
  report.touch = { points: [point] };
  await run.act(seen, (input) => send(input, point));
}

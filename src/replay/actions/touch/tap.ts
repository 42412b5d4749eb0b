import { resolveLabel } from "../../../device/android-cli.ts";
import type { Input } from "../../../device/backends/backend.ts";
import { Failure } from "../../../platform/failure.ts";
import type { Locator } from "../../../screen/locator-schema.ts";
import type { Point } from "../../../screen/tree.ts";
import { wordMapOf } from "../../../secrets/picture.ts";
import type { Target } from "../../rules/ready.ts";
import { readyTarget } from "../../step/await-ready.ts";
import type { StepRun } from "../../step/step-run.ts";
import { watchUntil } from "../../step/wait.ts";

type Send = (input: Input, point: Point) => Promise<void>;

/** Waits for the element and sends a touch to it; if there is none, to the point that a `fallback` label stands for. */
export async function touchElement(
  run: StepRun,
  { locator, fallback }: { locator: Locator; fallback?: { label: string } },
  send: Send,
  find = (): Promise<Target> => readyTarget(run, locator),
): Promise<void> {
  let target: Target;
  try {
    target = await find();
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

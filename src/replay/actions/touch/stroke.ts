import type { Stroke } from "../../../device/backends/backend.ts";
import { Failure } from "../../../platform/failure.ts";
import type { SwipePath } from "../../../screen/swipe-path.ts";
import type { Rect, UiNode } from "../../../screen/tree.ts";
import type { Timeline } from "../../rules/timeline.ts";
import type { StepRun } from "../../step/step-run.ts";

/**
 * Moves a finger along `path`. `bounds` are those of the element that it is meant for, if there is one. With `node`, the
 * backend may withhold the stroke if that has moved.
 */
export async function stroke(
  run: StepRun,
  seen: Timeline,
  path: SwipePath,
  { bounds, node, ...manner }: Pick<Stroke, "durationMs" | "style"> & { bounds: Rect | undefined; node?: UiNode },
): Promise<void> {
  if (!("point" in path))
    throw new Failure("ACTION_FAILED", `There is nowhere to begin: it is covered by ${path.coveredBy}.`);
  const { point: from, to, doubt } = path;
  if (doubt) run.note(doubt);
  run.report.touch ??= { bounds, points: [from, to] };
  await run.act(seen, (input) => input.stroke({ from, to, ...manner }), node);
  run.app.watch.stroked();
}

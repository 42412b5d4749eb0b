import type { ScreenSample } from "../../device/screen/sample.ts";
import type { StepOf } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { count } from "../../platform/text.ts";
import { now } from "../../platform/time.ts";
import { dependsOnOrder, describeLocator, locate } from "../../screen/locate.ts";
import { freeArea, isEnabled, mainScrollable, touchPoint } from "../../screen/reach.ts";
import type { Screen } from "../../screen/screen.ts";
import { nearMisses } from "../../screen/suggest.ts";
import { swipePath } from "../../screen/swipe-path.ts";
import type { Rect, UiNode } from "../../screen/tree.ts";
import { keyboardCloser, notFound, ready, unique } from "../rules/ready.ts";
import type { StepRun } from "../step/step-run.ts";
import { NotYet, restless, SETTLE_PATIENCE_MS } from "../step/wait.ts";
import { stroke } from "./gestures.ts";

/** Successive views must overlap, or a row could pass unseen. */
const LONGEST_SHARE = 0.8;

/** A list that loads more at its end stands still for one swipe. */
const STILL_SWIPES_AT_END = 2;

/** Less than this of an element, cut by the container's edge, is a sliver that one more swipe brings in. */
const SLIVER_PIXELS = 48;

type ScrollRun = StepRun<StepOf<"scrollTo">>;

export async function scrollTo(run: ScrollRun): Promise<void> {
  const { locator, direction, distancePercent, durationMs, maxSwipes } = run.step;
  const scroll = { swipesUsed: 0, maxSwipes };
  run.report.scroll = scroll;
  let lastView: string | undefined;
  let stillSwipes = 0;
  for (;;) {
    const { sample, container, node } = await look(run);
    const { screen } = sample;
    const area = freeArea(screen, container);
    const view = viewOf(screen, area);
    stillSwipes = view === lastView ? stillSwipes + 1 : 0;
    lastView = view;
    const exhausted = scroll.swipesUsed >= maxSwipes;
    if (node && (!isSliver(node, area) || stillSwipes > 0 || exhausted)) return run.begin(sample);
    if (exhausted || stillSwipes >= STILL_SWIPES_AT_END) {
      const why = stillSwipes > 0 ? "reached the end, where the list stops moving" : "the list still moves";
      const message = `${describeLocator(locator)} did not come into reach in ${count(scroll.swipesUsed, "swipe")} ${direction}: ${why}.`;
      if (run.step.optional) return run.note(message);
      throw new Failure("SCROLL_TARGET_NOT_FOUND", message, { details: { candidates: nearMisses(screen, locator) } });
    }
    const path = swipePath(screen, container, { direction, share: Math.min(distancePercent, LONGEST_SHARE) });
    if (!("point" in path)) throw new Failure("ACTION_FAILED", `The list is covered by ${path.coveredBy}.`);
    await stroke(run, sample, { from: path.point, to: path.to, durationMs, style: "scroll" }, container?.bounds);
    scroll.swipesUsed++;
  }
}

/** Waits for a view that can be judged: one that shows the target before any swipe, or else a settled one. */
function look(run: ScrollRun): Promise<{ sample: ScreenSample; container?: UiNode; node?: UiNode }> {
  const { locator, container: named, direction } = run.step;
  const { watch } = run.app;
  const closeKeyboard = keyboardCloser(run);
  const begun = now();
  return ready(run, async (sample) => {
    const { screen } = sample;
    const located = locate(screen, locator);
    const node = located.status === "found" && "point" in touchPoint(screen, located.node) ? located.node : undefined;
    const axis = direction === "up" || direction === "down" ? "vertical" : "horizontal";
    const holder = named ? unique(watch, sample, named) : { node: mainScrollable(screen, axis) };
    const container = holder instanceof NotYet ? undefined : holder.node;
    if (
      node &&
      !run.acted &&
      !dependsOnOrder({ ...locator, pick: undefined }) &&
      !isSliver(node, freeArea(screen, container))
    )
      return { sample, container, node };
    if (!watch.rests(sample)) return restless("between swipes");
    if (located.status === "ambiguous") return notFound(screen, locator, located).with({ deadline: 0 });
    if (located.status === "hidden" && located.why === "under the keyboard")
      return closeKeyboard(sample, notFound(screen, locator, located));
    if (node) return { sample, container, node };
    if (holder instanceof NotYet) return holder;
    if (container && !isEnabled(container)) return new NotYet("ACTION_FAILED", "the container", "found, but disabled");
    // A list that is still loading is not scrollable yet; some that scroll never say so.
    if (!container?.scrollable && !run.acted && now() - begun < SETTLE_PATIENCE_MS) {
      return new NotYet("ACTION_FAILED", "something to scroll", "nothing is scrollable", {
        deadline: Number.POSITIVE_INFINITY,
      });
    }
    return { sample, container };
  });
}

function isSliver({ bounds }: UiNode, area: Rect): boolean {
  const cutVertically = bounds.bottom >= area.bottom || bounds.top <= area.top;
  const cutHorizontally = bounds.right >= area.right || bounds.left <= area.left;
  const height = Math.min(bounds.bottom, area.bottom) - Math.max(bounds.top, area.top);
  const width = Math.min(bounds.right, area.right) - Math.max(bounds.left, area.left);
  return (
    Math.min(height, width) > 0 &&
    ((cutVertically && height < SLIVER_PIXELS) || (cutHorizontally && width < SLIVER_PIXELS))
  );
}

/** What lies in the area, so that a clock beside the list does not look like movement. */
function viewOf({ nodes }: Screen, area: Rect): string {
  return nodes
    .filter(
      ({ bounds }) =>
        bounds.bottom > area.top && bounds.top < area.bottom && bounds.right > area.left && bounds.left < area.right,
    )
    .map(
      ({ bounds, text, contentDescription }) =>
        `${bounds.left},${bounds.top},${bounds.bottom},${text},${contentDescription}`,
    )
    .join("\n");
}

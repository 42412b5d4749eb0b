import type { StepOf } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { count } from "../../platform/text.ts";
import { dependsOnOrder, describeLocator, locate } from "../../screen/locate.ts";
import { isEnabled, touchPoint } from "../../screen/reach.ts";
import { holds, overlap } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import { freeArea, mainScrollable } from "../../screen/scrolling.ts";
import { nearMisses } from "../../screen/suggest.ts";
import { swipePath } from "../../screen/swipe-path.ts";
import type { Rect, UiNode } from "../../screen/tree.ts";
import { notFound } from "../rules/not-found.ts";
import { NotYet, timedOut } from "../rules/not-yet.ts";
import { moving, onlyMatch } from "../rules/ready.ts";
import { isSettled, notSettled } from "../rules/settle.ts";
import type { Timeline } from "../rules/timeline.ts";
import { readyPastKeyboard } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { stroke } from "./touch/stroke.ts";

/** Successive views must overlap, or a row could pass unseen. */
const LONGEST_SHARE = 0.8;

/** A list that loads more at its end does not move for one swipe, so it takes two to call that the end. */
const UNMOVED_SWIPES_AT_END = 2;

/** Less than this of an element, cut by the container's edge, is a sliver that one more swipe brings in. */
const SLIVER_PIXELS = 48;

/** A list that is still loading is not scrollable yet. Some that scroll never say so, and are swiped after this long. */
const SCROLLABLE_WITHIN_MS = 2_000;

interface View {
  seen: Timeline;
  container: UiNode | undefined;
  /** The element, if it can be touched. */
  node?: UiNode;
}

export const scrollTo: Runner<"scrollTo"> = async (run) => {
  const { step } = run;
  const { locator, direction, distancePercent, durationMs, maxSwipes } = step;
  const scroll = { swipesUsed: 0, maxSwipes };
  run.report.scroll = scroll;
  let firstSeenAt: number | undefined;
  let lastContent: string | undefined;
  let unmovedSwipes = 0;
  for (;;) {
    const { seen, container, node } = await readyPastKeyboard(run, (seen) => {
      firstSeenAt ??= seen.latest.readUntil;
      return viewIn(seen, step, scroll.swipesUsed > 0, seen.latest.readUntil - firstSeenAt);
    });
    const { screen } = seen.latest;
    const area = freeArea(screen, container);
    const content = contentOf(screen, area);
    unmovedSwipes = content === lastContent ? unmovedSwipes + 1 : 0;
    lastContent = content;
    const exhausted = scroll.swipesUsed >= maxSwipes;
    if (node && (isWellInView(screen, node, container) || unmovedSwipes > 0 || exhausted)) return;
    if (exhausted || unmovedSwipes >= UNMOVED_SWIPES_AT_END) {
      const why = unmovedSwipes > 0 ? "reached the end, where the list stops moving" : "the list still moves";
      const message = `${describeLocator(locator)} did not come into reach in ${count(scroll.swipesUsed, "swipe")} ${direction}: ${why}.`;
      if (step.optional) return run.note(message);
      throw new Failure("SCROLL_TARGET_NOT_FOUND", message, { details: { candidates: nearMisses(screen, locator) } });
    }
    const share = Math.min(distancePercent, LONGEST_SHARE);
    const path = swipePath(screen, container, { direction, share, misses: unmovedSwipes });
    await stroke(run, seen, path, { durationMs, style: "scroll", bounds: container?.bounds });
    scroll.swipesUsed++;
  }
};

/** A view that can be judged: one in which the element stands before any swipe, or else a settled one. */
function viewIn(seen: Timeline, step: StepOf<"scrollTo">, swiped: boolean, waitedMs: number): View | NotYet {
  const { locator, container: named, direction } = step;
  const { screen } = seen.latest;
  const located = locate(screen, locator);
  const node = located.status === "found" && "point" in touchPoint(screen, located.node) ? located.node : undefined;
  const axis = direction === "up" || direction === "down" ? "vertical" : "horizontal";
  const holder = named ? onlyMatch(seen, named) : { node: mainScrollable(screen, axis) };
  const container = holder instanceof NotYet ? undefined : holder.node;
  if (node && !swiped && !dependsOnOrder({ ...locator, pick: undefined }) && isWellInView(screen, node, container)) {
    // The list may still be gliding from an earlier swipe, and carry the element out of view again.
    const placeIn = (then: Screen): Rect[] | undefined => {
      const match = locate(then, locator);
      return match.status === "found" ? [match.node.bounds] : undefined;
    };
    return moving(seen, describeLocator(locator), placeIn) ?? { seen, container, node };
  }
  if (!isSettled(seen)) return notSettled("between swipes");
  // Swiping cannot mend this, and neither can waiting.
  if (located.status === "ambiguous") throw timedOut(notFound(screen, locator, located), waitedMs, []);
  if (located.status === "hidden" && located.why === "under the keyboard") return notFound(screen, locator, located);
  if (node) return { seen, container, node };
  if (holder instanceof NotYet) return holder;
  if (container && !isEnabled(container)) return new NotYet("ACTION_FAILED", "the container", "found, but disabled");
  if (container?.scrollable || swiped || waitedMs >= SCROLLABLE_WITHIN_MS) return { seen, container };
  return new NotYet("ACTION_FAILED", "something to scroll", "nothing is scrollable", { confirming: true });
}

/** One more swipe is better than a row that the list's edge cuts, or that a bar over the list may hide. */
function isWellInView(screen: Screen, node: UiNode, container: UiNode | undefined): boolean {
  const area = freeArea(screen, container);
  const reach = touchPoint(screen, node);
  const mayBeUnderBar = "point" in reach && !!reach.doubt && !holds(area, reach.point);
  return !isSliver(node, area) && !(mayBeUnderBar && container && overlap(container.bounds, node.bounds));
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
function contentOf({ nodes }: Screen, area: Rect): string {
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

import type { ScreenSample } from "../../device/screen/sample.ts";
import { Failure } from "../../platform/failure.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { clickableOf } from "../../screen/node.ts";
import { holds, widthOf } from "../../screen/rect.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Target } from "./ready.ts";
import { isSettled } from "./settle.ts";

/**
 * A target can move between the last read and the touch, and no client can prevent that. Judges from the first sample
 * after the touch whether it may have happened.
 */
export function touchDoubt({ seen, locator, node, point }: Target, after: ScreenSample): Failure | undefined {
  const before = seen.latest;
  const located = locate(after.screen, locator);
  if (after.foreground.activity !== before.foreground.activity || located.status !== "found") return undefined;
  // A keyboard that the touch brought up moves the page itself.
  if (!isSameElement(node, located.node) || !before.screen.keyboard !== !after.screen.keyboard) return undefined;
  const control = clickableOf(located.node) ?? located.node;
  if (holds(control.bounds, point) || holds(located.node.bounds, point)) return undefined;
  const otherControl = after.screen.nodes.some(({ clickable, bounds }) => clickable && holds(bounds, point));
  // On a screen that was still loading, what pushed the target away may be a banner that takes no touch.
  // A dump is always of a settled screen, so there it is the dump before that tells.
  const wasAtRest = isSettled(seen) && (seen.unchangedSince !== before || seen.recent.length === 1);
  if (!otherControl && wasAtRest) return undefined;
  const message = `${describeLocator(locator)} moved just as it was touched, so it is in doubt whether the touch reached it.`;
  return new Failure("TARGET_MOVED", message);
}

/** The locator may match something else by now, such as the button of a dialog that the touch opened. */
function isSameElement(a: UiNode, b: UiNode): boolean {
  return (
    a.className === b.className &&
    a.resourceId === b.resourceId &&
    widthOf(a.bounds) === widthOf(b.bounds) &&
    widthOf(a.window.bounds) === widthOf(b.window.bounds)
  );
}

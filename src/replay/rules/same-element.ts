import type { ScreenSample } from "../../device/screen/sample.ts";
import { overlap } from "../../screen/rect.ts";
import type { UiNode } from "../../screen/tree.ts";

/** Finds an element of one sample again in a later one, whatever it says by then. Android gives it no lasting name. */
export function sameElementIn(then: ScreenSample, node: UiNode, later: ScreenSample): UiNode | undefined {
  if (then.foreground.activity !== later.foreground.activity) return undefined;
  const isAlike = (other: UiNode): boolean =>
    other.resourceId === node.resourceId && other.className === node.className;
  const alike = later.screen.nodes.filter(isAlike);
  if (!node.resourceId) {
    const path = pathOf(node);
    return alike.find((other) => overlap(other.bounds, node.bounds) && pathOf(other) === path);
  }
  // The rows of a list share an id. If one has come or gone, a row's place among them no longer says which it is.
  const alikeThen = then.screen.nodes.filter(isAlike);
  return alikeThen.length === alike.length ? alike[alikeThen.indexOf(node)] : undefined;
}

/** The way down from the window to the node. It holds the number of siblings, for the same reason as above. */
function pathOf(node: UiNode): string {
  const { parent, className, resourceId } = node;
  if (!parent) return `${className} ${resourceId}`;
  const alike = parent.children.filter((other) => other.className === className && other.resourceId === resourceId);
  return `${pathOf(parent)}/${className} ${resourceId} ${alike.indexOf(node)} of ${alike.length}`;
}

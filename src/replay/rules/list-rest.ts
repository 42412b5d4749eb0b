/** A list that has not come to rest takes a tap as "stop", and clicks nothing. Its layout comes to rest sooner than it does. */
import { isList } from "../../screen/node.ts";
import type { UiNode } from "../../screen/tree.ts";

/** A glide ends so slowly that for up to this long its rows move by less than a pixel. */
const GLIDE_TAIL_MS = 100;

/** From API 31 a list that is pushed past its end stretches, and springs back within this time. No layout shows that. */
export const STRETCH_MS = 450;

export interface Movement {
  /** The last action moved a finger across the screen. */
  afterStroke: boolean;
  /** The same element, when it was last seen elsewhere. */
  earlier: UiNode | undefined;
}

/** How long the element must have kept its place before its list lets a tap through. */
export function listRestMs(node: UiNode, { afterStroke, earlier }: Movement): number {
  const list = listAround(node);
  if (!list) return 0;
  if (afterStroke && !list.scrollsBothWays) return STRETCH_MS;
  return earlier && placeIn(list, node) !== placeIn(listAround(earlier), earlier) ? GLIDE_TAIL_MS : 0;
}

function listAround({ parent }: UiNode): UiNode | undefined {
  return parent && (isList(parent) ? parent : listAround(parent));
}

/** A window that slides in takes its lists along, so only a move within the list is a glide. */
function placeIn(list: UiNode | undefined, { bounds }: UiNode): string | undefined {
  return list && `${bounds.left - list.bounds.left},${bounds.top - list.bounds.top}`;
}

import { areaOf } from "../rect.ts";
import type { Rect, UiNode } from "../tree.ts";

/** A branch that takes this much of its window is a layer. A smaller one is a bar, a button or a card that floats. */
export const LAYER = 0.2;

/** Something smaller, such as a badge or a floating button, hides nothing. */
export const SMALLEST_PANEL = 0.1;

/** A bar across the window's foot, or a sheet that only peeks, may be this small. */
export const SMALLEST_BAR = 0.05;

/** The box that a window's shares are measured against. */
export function frameOf({ window }: UiNode): Rect {
  return (window.nodes[0] ?? window).bounds;
}

/** How much of its window a node takes, or an area in that window, from 0 to 1. */
export function sizeOf(node: UiNode, area: Rect = node.bounds): number {
  return areaOf(area) / (areaOf(frameOf(node)) || 1);
}

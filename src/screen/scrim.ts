import { memo } from "./memo.ts";
import { shortId } from "./node.ts";
import { areaOf, boxAround, heightOf, widthOf } from "./rect.ts";
import type { Rect, UiNode, UiWindow } from "./tree.ts";

/** The English labels of Compose's and Flutter's scrims. */
const SCRIM_LABEL = /^(Close sheet|Close navigation menu|Scrim|Dismiss)$/;
/** As a share of the window. A button with one of those labels is smaller. */
const SMALLEST_SCRIM = 0.05;
/** A scrim reaches the window's edges to within this share, which leaves room for a system bar. */
const NEAR = 0.07;

const PLAIN = "android.view.View";

/**
 * The scrim of a modal sheet, drawer or dialog that fills the window. The page under it is mostly not in the tree:
 * Compose and Flutter leave it out even where it is in the same window.
 */
export const modalScrim = memo(({ nodes, bounds: whole }: UiWindow): UiNode | undefined =>
  nodes.find(
    (node) =>
      node.visible && areaOf(node.bounds) >= areaOf(whole) * SMALLEST_SCRIM && (isNamed(node) || isShaped(node, whole)),
  ),
);

function isNamed({ resourceId = "", contentDescription = "" }: UiNode): boolean {
  return shortId(resourceId) === "touch_outside" || SCRIM_LABEL.test(contentDescription);
}

/** In another language, it is a bare, labelled area that takes taps and lies along three edges of the window. */
function isShaped(
  { className, clickable, contentDescription, parent, children, bounds }: UiNode,
  whole: Rect,
): boolean {
  if (className !== PLAIN || parent?.className !== PLAIN || !clickable || !contentDescription) return false;
  // Flutter puts a dialog inside its barrier, right under its own root. A page that takes taps lies deeper.
  if (children.length > 0 && parent.parent?.className !== "android.widget.FrameLayout") return false;
  const [width, height] = [widthOf(bounds) / widthOf(whole), heightOf(bounds) / heightOf(whole)];
  const isAtTop = bounds.top - whole.top <= NEAR * heightOf(whole);
  const isAtSide = bounds.left <= whole.left || bounds.right >= whole.right;
  return isAtTop && isAtSide && (width >= 1 - NEAR || height >= 1 - 2 * NEAR);
}

/** The box around the words of a window, less its scrim's label. */
export function wordsBox(window: UiWindow): Rect | undefined {
  const scrim = modalScrim(window);
  const worded = window.nodes.filter(
    (node) => node.visible && node !== scrim && (node.text ?? node.contentDescription),
  );
  return worded.length > 0 ? boxAround(worded.map(({ bounds }) => bounds)) : undefined;
}

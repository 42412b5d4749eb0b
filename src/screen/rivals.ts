import { barsOver } from "./layers/floating.ts";
import { coverHiding, liesOver } from "./layers/layers.ts";
import { LAYER, sizeOf } from "./layers/size.ts";
import { branchesOf } from "./layers/stacking.ts";
import { collide, countTexts, scrollsIn } from "./layers/texts.ts";
import { memo } from "./memo.ts";
import { clickableOf, isList, normalize, takesTaps, textOf } from "./node.ts";
import { areaOf, isSameBox, overlap, shareIn } from "./rect.ts";
import { RectIndex } from "./rect-index.ts";
import { lastOrderIn } from "./search.ts";
import { toolkitIn } from "./toolkit.ts";
import type { Rect, UiNode, UiWindow } from "./tree.ts";

/** The nodes of a window that a tap meant for a target might go to. Each list is in document order. */
export interface Rivals {
  /** The target's own controls. */
  inside: UiNode[];
  /** They lie on top and take the tap. */
  blocking: UiNode[];
  /** They may lie on top, and would then take the tap. */
  doubtful: UiNode[];
  /** They lie on top, and may swallow a tap without saying that they are clickable, as a snackbar does. */
  avoided: UiNode[];
  /** A control of another layer in the same place, where the tree does not say which layer is on top. */
  otherLayer?: UiNode;
}

/** Only so many nodes in one area are looked at. This keeps the outline of a crowded screen linear. */
const MAX_RIVALS = 128;

const indexOf = memo(
  (window: UiWindow) =>
    new RectIndex(
      window.nodes.filter(
        (node) =>
          node.visible && !node.clipped && (takesTaps(node) || node.text || node.scrollable) && !coverHiding(node),
      ),
    ),
);

export function rivalsOf(target: UiNode, area: Rect): Rivals {
  const rivals: Rivals = { inside: [], blocking: [], doubtful: [], avoided: [] };
  const receiver = clickableOf(target) ?? target;
  const [lastInside, lastInReceiver] = [lastOrderIn(target), lastOrderIn(receiver)];
  const near = indexOf(target.window).overlapping(area, MAX_RIVALS);
  for (const node of near.sort((a, b) => a.order - b.order)) {
    if (node.order >= target.order && node.order <= lastInside) {
      if (node !== target && takesTaps(node)) rivals.inside.push(node);
    } else if (node.order < target.order && lastOrderIn(node) >= target.order) {
      // It holds the target, which gets the touch first.
    } else if (takesTaps(node)) {
      if (!isTwin(node, target, receiver)) judgeControl(node, target, receiver, rivals);
    } else if (node.order < receiver.order || node.order > lastInReceiver) {
      if (liesOver(node, target) ?? node.order > target.order) rivals.avoided.push(node);
    }
  }
  let list = target.parent;
  while (list && !isList(list)) list = list.parent;
  if (list) rivals.doubtful.push(...barsOver(list).filter(({ bounds }) => overlap(bounds, area)));
  return rivals;
}

function judgeControl(control: UiNode, target: UiNode, receiver: UiNode, rivals: Rivals): void {
  const isOver = liesOver(control, target);
  const branches = branchesOf(control, target);
  if (isOver) rivals.blocking.push(control);
  if (isOver !== undefined || !branches) return;
  const [theirs, own] = [sizeOf(branches[0]), sizeOf(branches[1])];
  const isLater = control.order > target.order;
  // A dump lists views by position. That puts a bar or a floating button after the page, but two pages in any order.
  const [later, earlier] = isLater ? [theirs, own] : [own, theirs];
  const isViews = toolkitIn(branches[0].parent as UiNode) !== "web";
  if (isLater && isViews && (later < LAYER || later < earlier / 2)) rivals.blocking.push(control);
  else if (isViews && earlier >= LAYER && later < earlier / 2) return;
  else if (isLater || areaOf(control.bounds) < areaOf(receiver.bounds)) rivals.doubtful.push(control);
  const isBackground = sizeOf(control) >= LAYER && countTexts(control) === 0;
  if (Math.min(theirs, own) >= Math.max(LAYER, theirs / 2, own / 2) && collide(control, target) && !isBackground) {
    rivals.otherLayer ??= control;
  }
}

/** A neighbour that takes the target's taps for it: the field of a label, or a bare control laid over a card. */
function isTwin(control: UiNode, target: UiNode, receiver: UiNode): boolean {
  const [theirs, own] = branchesOf(control, target) ?? [];
  if (!theirs || !own || sizeOf(theirs) >= LAYER || scrollsIn(target, own)) return false;
  const label = labelOf(control);
  if (takesTaps(receiver) && receiver.order >= own.order) {
    return isSameBox(control.bounds, receiver.bounds) && (!label || label === labelOf(receiver));
  }
  if (shareIn(target.bounds, control.bounds) < 0.9) return false;
  return control.editable || !label || label === labelOf(target) || isSameBox(control.bounds, target.bounds);
}

function labelOf(node: UiNode): string {
  return normalize(textOf(node) ?? node.contentDescription ?? "");
}

import { normalize } from "./node.ts";
import { heightOf, overlap, widthOf } from "./rect.ts";
import type { Screen } from "./screen.ts";
import { lastOrderIn } from "./search.ts";
import type { Rect, UiNode } from "./tree.ts";

/** A spinner of Flutter's, or one drawn with CSS, has no class. At most it has a label. */
const LOADING_LABEL = /^loading( more)?[.… ]*$/i;

/** How far outside a list its spinner may lie, as a share of the display's height. */
const BESIDE = 0.05;

/** Views, Compose and React Native all report their progress indicators as ProgressBar. */
export function isLoadingSign(node: UiNode): boolean {
  return node.className?.endsWith("ProgressBar") || saysLoading(node);
}

function saysLoading({ text, contentDescription }: UiNode): boolean {
  return LOADING_LABEL.test(normalize(text ?? contentDescription ?? ""));
}

/** Whether a spinner shows in the list, over it or next to it. Without a list, `area` stands in. */
export function isLoading(screen: Screen, list: UiNode | undefined, area: Rect): boolean {
  const { left, top, right, bottom } = list?.bounds ?? area;
  const margin = BESIDE * screen.tree.display.height;
  const around = { left, right, top: top - margin, bottom: bottom + margin };
  return screen.nodes.some((node) => isLoadingSign(node) && overlap(node.bounds, around) && !isRowsBar(node, list));
}

/** A long, thin bar inside a list shows how far its row has got, as in a list of downloads. */
function isRowsBar(node: UiNode, list: UiNode | undefined): boolean {
  const { order, bounds } = node;
  if (!list || order < list.order || order > lastOrderIn(list) || saysLoading(node)) return false;
  return heightOf(bounds) < widthOf(list.bounds) / 20 && widthOf(bounds) > 4 * heightOf(bounds);
}

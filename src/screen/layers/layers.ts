import { memo, remembered } from "../memo.ts";
import { overlap, shareIn } from "../rect.ts";
import type { Rect, UiNode, UiWindow } from "../tree.ts";
import { type Cover, coversIn } from "./covers.ts";
import { branchesOf, isDrawnOver } from "./stacking.ts";

export type { Cover } from "./covers.ts";

/** How much of an element must lie under a cover to be hidden. Beside a modal one, the rest is dimmed. */
const HIDDEN_SHARE = { plain: 0.85, modal: 0.6 };

interface Layers {
  /** For each branch, the covers among its siblings. */
  overBranch: Map<UiNode, Cover[]>;
  covers: Cover[];
  hidden: Map<UiNode, Cover>;
}

const layersOf = memo((window: UiWindow): Layers => {
  const covers = coversIn(window);
  const overBranch = new Map<UiNode, Cover[]>();
  for (const cover of covers) {
    for (const branch of cover.branches) remembered(overBranch, branch, (): Cover[] => []).push(cover);
  }
  const hidden = new Map<UiNode, Cover>();
  /** Whether anything of the node shows. A box stays for as long as something in it does. */
  const shows = (node: UiNode, outer: Cover[]): boolean => {
    const own = overBranch.get(node)?.filter(({ isInDoubt }) => !isInDoubt);
    const over = own ? [...outer, ...own] : outer;
    if (node.children.filter((child) => shows(child, over)).length > 0) return true;
    const hiding = over.filter(
      ({ area, scrim }) => shareIn(node.bounds, withSeam(area)) >= HIDDEN_SHARE[scrim ? "modal" : "plain"],
    );
    // What lies under another page has gone, whatever else lies over it.
    const cover = hiding.find(({ kind }) => kind === "page") ?? hiding[0];
    if (cover) hidden.set(node, cover);
    return node.visible && !cover;
  };
  if (covers.length > 0) for (const root of window.nodes) if (!root.parent) shows(root, []);
  return { overBranch, covers, hidden };
});

/** Rounding leaves a pixel or two of what lies beneath uncovered. */
function withSeam({ left, top, right, bottom }: Rect): Rect {
  return { left: left - 2, top: top - 2, right: right + 2, bottom: bottom + 2 };
}

/** The drawer, sheet or page of the same window that hides the node. */
export function coverHiding(node: UiNode): Cover | undefined {
  return layersOf(node.window).hidden.get(node);
}

/** The covers that lie, or may lie, over some of the node, or that take its touches. */
export function coversOver(node: UiNode): Cover[] {
  const { overBranch } = layersOf(node.window);
  const covers: Cover[] = [];
  for (let at = overBranch.size > 0 ? node : undefined; at; at = at.parent) covers.push(...(overBranch.get(at) ?? []));
  return covers.filter(({ area, scrim }) => overlap(scrim ?? area, node.bounds));
}

/** The covers of a window that nothing else covers. */
export function frontCovers(window: UiWindow): Cover[] {
  return layersOf(window).covers.filter(
    ({ root, isInDoubt }) => !isInDoubt && coversOver(root).every((cover) => cover.isInDoubt),
  );
}

/** Whether `node` lies over `other`, which it neither holds nor lies in. Undefined where the tree does not tell. */
export function liesOver(node: UiNode, other: UiNode): boolean | undefined {
  const branches = branchesOf(node, other);
  // Separate roots of a saved layout were windows, topmost first.
  if (!branches) return node.order < other.order;
  const [own, theirs] = branches;
  const covers = (upper: UiNode, lower: UiNode): boolean =>
    layersOf(node.window)
      .overBranch.get(lower)
      ?.some(({ root, isInDoubt }) => root === upper && !isInDoubt) === true;
  if (covers(own, theirs)) return true;
  return covers(theirs, own) ? false : isDrawnOver(own, theirs);
}

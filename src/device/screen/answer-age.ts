import { memo } from "../../screen/memo.ts";
import type { UiTree } from "../../screen/tree.ts";

/** An Activity can come to the front well before it draws, so no answer holds for longer than this. */
const OLDEST_FOREGROUND_MS = 300;

/** The ids, classes and nesting in the windows of apps. What slides into view or under the keyboard changes none of it. */
const shapeOf = memo((tree: UiTree): string =>
  tree.windows
    .filter(({ kind, focused }) => kind === "app" || focused)
    .flatMap(({ nodes }) => nodes.map((node) => `${node.className} ${node.resourceId} ${node.children.length}`))
    .join(),
);

/** How early the Activity may have been asked for, if the answer is to go with `tree`. `last` is the tree before it. */
export function oldestAnswer(
  last: UiTree | undefined,
  tree: UiTree,
  { after, readFrom }: { after: number; readFrom: number },
): number {
  const recent = readFrom - OLDEST_FOREGROUND_MS;
  // The very same tree shows nothing of the last action yet, so it proves nothing under either Activity's name.
  if (tree === last) return recent;
  // A tree of a new shape may be another Activity's.
  return last && shapeOf(last) !== shapeOf(tree) ? readFrom : Math.max(after, recent);
}

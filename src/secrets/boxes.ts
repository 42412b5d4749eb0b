import type { UiNode, UiTree } from "../screen/tree.ts";
import type { Secrets } from "./secrets.ts";

/** The box of a code, a date or a card number holds at most this many characters. */
const LONGEST_BOX = 4;

/**
 * A code that is typed into a row of boxes is in no one text, so masking would miss it. This marks boxes that spell a
 * secret, or its beginning, as password fields, whose text no layout, outline or picture shows. It gives the same tree.
 */
export function markSecretBoxes(tree: UiTree, secrets: Secrets): UiTree {
  if (secrets.isEmpty) return tree;
  for (const { nodes } of tree.windows) {
    for (const [box, spelled] of spelledByBoxes(nodes)) if (secrets.appearsIn(spelled)) box.password = true;
  }
  return tree;
}

/** Each box of a row, with what the row spells. The ellipsis lets a code that is only partly typed be found too. */
export function spelledByBoxes(nodes: readonly UiNode[]): Map<UiNode, string> {
  const rows: UiNode[][] = [[]];
  for (const node of nodes.filter(({ editable }) => editable)) {
    if (node.text && node.text.length <= LONGEST_BOX) rows.at(-1)?.push(node);
    else rows.push([]);
  }
  return new Map(
    rows
      .filter(({ length }) => length > 1)
      .flatMap((row) => {
        const spelled = `${row.map(({ text }) => text).join("")}…`;
        return row.map((box) => [box, spelled] as const);
      }),
  );
}

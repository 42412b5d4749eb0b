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
    const rows: UiNode[][] = [[]];
    for (const node of nodes.filter(({ editable }) => editable)) {
      if (node.text && node.text.length <= LONGEST_BOX) rows.at(-1)?.push(node);
      else rows.push([]);
    }
    for (const row of rows.filter(({ length }) => length > 1)) {
      // The ellipsis lets a code that is only partly typed be found too.
      if (secrets.appearsIn(`${row.map(({ text }) => text).join("")}…`)) for (const box of row) box.password = true;
    }
  }
  return tree;
}

import { expect, test } from "bun:test";
import { hierarchy, node } from "../../../test/support/screens.ts";
import { parseTree } from "../../screen/parse-tree.ts";
import { oldestAnswer } from "./answer-age.ts";

const treeOf = (...labels) => parseTree(hierarchy(node({}, ...labels.map((label) => node(label)))));
const HOME = treeOf({ text: "Home" });

// The tree is read at 1000.
test.each([
  ["the same tree, just after an action", HOME, 990, 700],
  ["new words, just after an action", treeOf({ text: "Saved" }), 990, 990],
  ["new words, long after one", treeOf({ text: "Saved" }), 0, 700],
  ["a slide", treeOf({ text: "Home", at: [50, 0, 100, 50] }), 0, 700],
  ["another element", treeOf({ text: "Home" }, { text: "Cart" }), 0, 1000],
  ["another id", treeOf({ text: "Home", "resource-id": "title" }), 0, 1000],
])("%s", (_, tree, after, oldest) => {
  expect(oldestAnswer(HOME, tree, { after, readFrom: 1000 })).toBe(oldest);
});

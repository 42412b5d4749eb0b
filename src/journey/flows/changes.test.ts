import { expect, test } from "bun:test";
import { withChanges } from "./changes.ts";

test.each([
  ["a value that it took over follows", { a: 1, b: 2 }, { a: 1 }, { a: 3 }, { a: 3, b: 2 }],
  ["a key that was removed goes", { a: { x: 1 }, b: 2 }, { a: { x: 1 } }, {}, { b: 2 }],
  ["its own key inside a removed one stays", { a: { x: 1, y: 2 } }, { a: { x: 1 } }, {}, { a: { y: 2 } }],
  ["an added key arrives", { a: { y: 2 } }, {}, { a: { x: 1 } }, { a: { x: 1, y: 2 } }],
  ["a value that it overrode stays", { a: 2 }, { a: 1 }, { a: 3 }, { a: 2 }],
  ["a list keeps its own items last", { a: [1, 2, 9] }, { a: [1, 2] }, { a: [2, 3] }, { a: [2, 3, 9] }],
])("%s", (_, own, was, now, merged) => {
  expect(withChanges(own, was, now, true)).toEqual(merged);
});

test("without keepsOwn, the change wins", () => {
  expect(withChanges({ a: 2 }, { a: 1 }, { a: 3 }, false)).toEqual({ a: 3 });
});

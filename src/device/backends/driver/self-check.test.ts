import { expect, test } from "bun:test";
import { disagreement } from "./self-check.ts";

const LOOK = { activity: "com.shop/com.shop.Home", pids: [7, 9] };
const REFERENCE = {
  front: { packageName: "com.shop", activity: "com.shop.Home", target: "com.shop.Main" },
  pids: [9, 7],
};

test.each([
  [{}, undefined],
  [{ problem: "hung" }, undefined],
  [{ problem: "too-large" }, undefined],
  [{ activity: "com.shop/com.shop.Cart" }, "it sees com.shop.Cart in front, but dumpsys says com.shop.Home"],
  [{ activity: "com.shop/com.shop.Main" }, undefined],
  [{ activity: null }, "it sees no Activity in front, but dumpsys says com.shop.Home"],
  [{ pids: [] }, "it finds the processes [], but pidof says [9,7]"],
  [{ pids: null }, "it finds the processes [], but pidof says [9,7]"],
  [{ problem: "no-window" }, "it finds no window"],
  [{ problem: "failed", message: "NoSuchMethodError" }, "it cannot read the screen (NoSuchMethodError)"],
])("a look with %j", (changes, expected) => {
  expect(disagreement({ ...LOOK, ...changes }, REFERENCE)).toBe(expected);
});

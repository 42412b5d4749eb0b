import { expect, test } from "bun:test";
import { tookText } from "./field-text.ts";

const at = (start, end = start) => ({ start, end });

test.each([
  [{}, "148.25", "148.25", true],
  [{}, "148.25", "14.825", false],
  [{}, "148.25", "148..25", false],
  [{}, "148.25", "14825", false],
  [{}, "5550100", "(555) 01-00", true],
  [{}, "abc", "ABC", false],
  [{}, "abc", "abcabc", false],
  [{ text: "ad", selection: at(1) }, "bc", "abcd", true],
  [{ text: "ad", selection: at(1) }, "bc", "adbc", false],
  [{ text: "old", selection: at(0, 3) }, "new", "new", true],
  [{ text: "old", selection: at(3) }, "new", "new", false],
  [{ text: "1,234", selection: at(5) }, "5", "12,345", true],
  [{ text: "a.", selection: at(2) }, ".", "a.", false],
  [{ text: "Search products" }, "hat", "hat", true],
  [{ text: "aab" }, "a", "aaab", true],
  [{ text: "hat" }, "hat", "hat", false],
  [{ text: "••", password: true, selection: at(2) }, "abc", "••••c", true],
  [{ text: "555-010", selection: at(6) }, "0", "555-010-0", true],
  [{ text: "555-010", selection: at(6) }, "9", "955-501-0", false],
  [{}, "Hi ", "Hi\u00a0", true],
  [{}, "Hi ", "Hi", false],
  [{ password: true }, "abc", "••", false],
])("%j after typing %j shows %j: %j", (before, typed, shown, taken) => {
  expect(tookText(before, typed, shown)).toBe(taken);
});

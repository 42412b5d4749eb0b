import { expect, test } from "bun:test";
import { piecesOf } from "./pieces.ts";

test.each([
  ["Zoë 東京 🙂", false, ["Zo", "ë", " ", "東京", " ", "🙂"]],
  ["one\ntwo", false, ["one", "\n", "two"]],
  ["48東京👨‍👩‍👧", true, ["48", "東", "京", "👨‍👩‍👧"]],
  [`1: ${"да ".repeat(20)}ok`, false, ["1: ", "да ".repeat(20).trim(), " ok"]],
  ["да ".repeat(20).trim(), false, ["да ".repeat(20).trim()]],
])("%j, singly %j", (text, singly, pieces) => expect(piecesOf(text, singly)).toEqual(pieces));

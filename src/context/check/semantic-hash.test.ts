import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { hasSemanticHash, semanticHash, semanticText } from "./semantic-hash.ts";

test.each([
  ['val a = "x y" // c', 'vala="x y"'],
  ["a # note\nb", "ab"],
  ["a /* one --> b <!-- two */ c", "abc"],
  ['"a \\" // b" c', '"a \\" // b"c'],
  ["'a\n b' `c d`", "'a\n b'`c d`"],
  ['""" a " \\""" b', '""" a " \\"""b'],
  ["<a><![CDATA[ x // y ]]></a>", "<a><![CDATA[ x // y </a>"],
  ["a /* never closed", "a"],
  ['a "never closed ', 'a"never closed '],
  ["\ufeffa\r\n\tb", "ab"],
])("%j reads as %j", (text, kept) => {
  expect(semanticText(text)).toBe(kept);
});

test("what lies between tokens never counts, and a changed token always does", () => {
  const token = fc.constantFrom("val", "x", "=", "(", ")", '"a b"', "'#'", '"//"');
  const gap = fc.constantFrom(" ", "\r\n", "\t", " // it's\n", ' /* " */ ', "<!-- -->");
  fc.assert(
    fc.property(fc.array(fc.tuple(token, gap)), (pairs) => {
      const plain = semanticHash(pairs.map(([text]) => text).join(" "));
      expect(semanticHash(pairs.flat().join(""))).toBe(plain);
      expect(semanticHash(pairs.flat().join("").replace("a b", "a  b").concat("y"))).not.toBe(plain);
    }),
    { seed: 1 },
  );
});

test("line ends inside a string may change either way, but its text may not", () => {
  const text = 'val sql = """\n  select 1\n"""';
  const windows = text.replaceAll("\n", "\r\n");
  expect(hasSemanticHash(windows, semanticHash(text))).toBe(true);
  expect(hasSemanticHash(text, semanticHash(windows))).toBe(true);
  expect(hasSemanticHash(windows.replace("1", "2"), semanticHash(text))).toBe(false);
});

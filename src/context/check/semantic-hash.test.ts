import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { sha256 } from "../../platform/hash.ts";
import { oldSemanticText } from "./old-semantic-text.ts";
import { hasSemanticHash, semanticHash } from "./semantic-hash.ts";
import { semanticText } from "./semantic-text.ts";

test.each([
  ["a.kt", 'val a = "x y" // c', 'vala="x y"'],
  ["a.kt", 'T("${u ?: "https://a b"} c", d) // e', 'T("${u ?: "https://a b"} c",d)'],
  ["a.kt", '"${l.map { "//" }} //" x', '"${l.map { "//" }} //"x'],
  ["a.kt", '"""\\""" a /* b /* c */ d */ e', '"""\\"""ae'],
  ["a.kt", '"""a"""" + "// b"', '"""a""""+"// b"'],
  ["a.kt", "fun `it's # 1`() = '\"' // c", "fun`it's # 1`()='\"'"],
  ["a.java", 'a /* b /* c */ "${" // d', 'a"${"'],
  ["a.gradle", "x = ~/http:\\/\\// + y // z", "x=~/http:\\/\\//+y"],
  ["a.gradle", "x = '''a\n// b''' + $/c//d/$", "x='''a\n// b'''+$/c//d/$"],
  ["a.xml", "<color  n='a b' >#FF0000</color> <!-- c -->", "<colorn='a b'>#FF0000</color>"],
  ["a.xml", "<s>\n It's  at https://a.b </s>", "<s>It's at https://a.b</s>"],
  ["a.properties", "# c\n url = https://a.b/#c\n", "url=https://a.b/#c"],
  ["a.toml", "a = 'b\\' # c\nd = \"#\"", "a='b\\'d=\"#\""],
  ["a.md", "# Title\r\n", "# Title\n"],
  ["a.kt", "a /* never closed", "a"],
])("in %s, %j reads as %j", (path, text, kept) => {
  expect(semanticText(path, text)).toBe(kept);
});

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
])("by the old rule, %j reads as %j", (text, kept) => {
  expect(oldSemanticText(text)).toBe(kept);
});

test("what lies between tokens never counts, and a changed token always does", () => {
  const token = fc.constantFrom("val", "x", "=", "{", "}", '"a b"', "'#'", '"//"', '"${f("/*") { "//" }}"');
  const gap = fc.constantFrom(" ", "\r\n", "\t", " // it's\n", ' /* " */ ');
  const hash = (text) => semanticHash("a.kt", text);
  fc.assert(
    fc.property(fc.array(fc.tuple(token, gap)), (pairs) => {
      const plain = hash(pairs.map(([text]) => text).join(" "));
      expect(hash(pairs.flat().join(""))).toBe(plain);
      for (const at of pairs.keys()) expect(hash(pairs.with(at, ["y", " "]).flat().join(""))).not.toBe(plain);
    }),
    { seed: 1 },
  );
});

test("a hash by the old rule holds, with either line end, unless that rule missed some of the code", () => {
  const holds = (stored, text) => hasSemanticHash("a.kt", text, sha256(oldSemanticText(stored)));
  const text = 'val sql = """\n  select 1\n"""';
  const windows = text.replaceAll("\n", "\r\n");
  expect([holds(text, windows), holds(windows, `${text} // new`), holds(text, text.replace("1", "2"))]).toEqual([
    true,
    true,
    false,
  ]);
  const line = 'Text("${u ?: "https://example.com"}", Modifier.testTag("old_tag"))';
  expect(holds(line, line.replace("old", "new"))).toBe(false);
});

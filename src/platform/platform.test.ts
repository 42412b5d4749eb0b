import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../../test/support/cli.ts";
import { writeFileAtomic, writeFolderAtomic } from "./files.ts";
import { canonicalJson } from "./hash.ts";
import { compilePattern } from "./pattern.ts";
import { printable, quote } from "./text.ts";

test("canonical JSON sorts keys as words, not as code units", () => {
  expect(canonicalJson({ escapeTimeoutMs: 1, escapedPackageName: [{ b: undefined, a: null }] })).toBe(
    '{"escapedPackageName":[{"a":null}],"escapeTimeoutMs":1}',
  );
});

test("a folder that cannot be finished leaves nothing", () => {
  using folder = tempFolder();
  expect(() =>
    writeFolderAtomic(join(folder.path, "run"), [
      ["a", "1"],
      ["a/b", "2"],
    ]),
  ).toThrow();
  expect(readdirSync(folder.path)).toEqual([]);
});

test.each(["EPERM", "EACCES", "EBUSY"])("a rename that is refused with %s for a moment is tried again", (code) => {
  using folder = tempFolder({ file: "old" });
  const refuse = () => {
    throw Object.assign(new Error("held by a virus scanner"), { code });
  };
  using _ = spyOn(fs, "renameSync").mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  writeFileAtomic(join(folder.path, "file"), "new");
  expect(fs.readFileSync(join(folder.path, "file"), "utf8")).toBe("new");
});

test("a catastrophic regular expression answers, or is refused by name", () => {
  const text = `${"a".repeat(60)}!`;
  expect(compilePattern("^(a+)+$")(text)).toBe(false);
  expect(compilePattern("count=(?!0)")("count=8")).toBe(true);
  expect(() => compilePattern("^(?=a)(a+)+$")(text)).toThrow("backtracks without end");
});

test("invisible characters and escape sequences are shown, not obeyed", () => {
  expect(quote("a b\u00a0c\u200b")).toBe('"a b\\u00a0c\\u200b"');
  expect(printable("\x1b[2J\r\n")).toBe("\\u001b[2J\\u000d\n");
});

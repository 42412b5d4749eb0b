import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { EXAMPLE_PROJECT } from "../support/virtual.ts";

test.concurrent("find gives the few screens and elements that match", async () => {
  const { stdout } = await taphound(["context", "find", "sign", "in"], { cwd: EXAMPLE_PROJECT });
  expect([stdout.length < 1_000, stdout]).toEqual([
    true,
    expect.stringContaining('{"resourceId":"sign_in"}  "Sign in"'),
  ]);
  // The source's text of a field is its hint, which a locator's `text` would not match.
  expect((await taphound(["context", "find", "search"], { cwd: EXAMPLE_PROJECT })).stdout).toContain(
    '{"resourceId":"search_field"}  "Search products"',
  );
  expect((await taphound(["context", "find", "zebra"], { cwd: EXAMPLE_PROJECT })).stdout).toBe("Nothing matches.\n");
});

test.concurrent.each([
  ["package.json", '{"dependencies":{"react-native":"1"}}', "src/Pay.tsx", '<Button testID="WORD" />'],
  ["pubspec.yaml", "flutter:\n  sdk: flutter", "lib/pay.dart", "Semantics(identifier: 'WORD')"],
  ["package.json", '{"dependencies":{"expo":"1"}}', "locales/en.json", '{"pay":"WORD"}'],
  [
    "notes.txt",
    "",
    "android/app/src/main/res/values/strings.xml",
    '<resources><string name="pay">WORD</string></resources>',
  ],
])("beside %s %s, the Context has %s and goes stale when that changes", async (packageFile, content, path, source) => {
  using project = tempFolder({ [packageFile]: content, [path]: source.replace("WORD", "settle") });
  cpSync(EXAMPLE_PROJECT, join(project.path, "android"), {
    recursive: true,
    filter: (each) => !each.endsWith(".taphound"),
  });
  const run = (...words) => taphoundJson(["context", ...words], { cwd: project.path });
  await run("generate");
  const { elements, strings } = await run("find", "settle");
  expect([elements.length + strings.length, (await run("status")).status]).toEqual([1, "valid"]);
  project.write(path, source.replace("WORD", "pay"));
  expect((await run("status")).status).toBe("stale");
});

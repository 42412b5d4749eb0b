import { expect, test } from "bun:test";
import { join } from "node:path";
import manifest from "../../package.json";
import { commands } from "../../src/cli/commands.ts";
import { helpAt } from "../../src/cli/help.ts";
import { answerOf, TAPHOUND, taphound, taphoundJson } from "../support/cli.ts";
import { onTerminal } from "../support/terminal.ts";

const command = [process.execPath, join(import.meta.dir, "probe.ts")];
const probe = async (line) => answerOf(await taphound(["--json", ...line.split(" ")], { command }));

test.concurrent.each([
  ["generation probe --module-id :a :b --force --module-id=:c", { moduleId: [":a", ":b", ":c"], force: true }],
  ["generation probe --count -3 --mode=fast --force=false", { count: -3, mode: "fast", force: false }],
  ['generation probe --note=--a=b --locator {"text":"Ok"}', { note: "--a=b", locator: { text: "Ok" } }],
  [
    "probe --module-id :a echo --force x - --note 007",
    { moduleId: [":a"], force: true, files: ["x", "-"], note: "007" },
  ],
  ["probe echo -- --help -x", { files: ["--help", "-x"] }],
])("reads %s", async (line, input) => {
  expect(await probe(line)).toEqual({ exitCode: 0, input });
});

test.concurrent.each([
  ["shcema", "CONFIG_INVALID", "Did you mean `taphound schema`?"],
  ["brief valdate --help", "CONFIG_INVALID", "Did you mean `taphound brief validate`?"],
  ["lint", "CONFIG_INVALID", "Did you mean `taphound journey lint`?"],
  ["status", "CONFIG_INVALID", "`taphound context status` or `taphound generation status`?"],
  ["verify a.json b.json", "CONFIG_INVALID", 'takes no argument "b.json"'],
  ["verify a.json --journey b.json", "CONFIG_INVALID", 'takes no argument "a.json"'],
  ["verify --package a.b --var A=1 absent.json", "CONFIG_INVALID", "absent.json does not exist"],
  ["verify --package a.b --var A=1 B=2 --journey=absent.json", "CONFIG_INVALID", "absent.json does not exist"],
  ["brief", "CONFIG_INVALID", "`taphound brief` needs a command: validate."],
  ["constructor", "CONFIG_INVALID", 'Unknown command "constructor"'],
  ["probe", "CONFIG_INVALID", "`probe` needs BEHAVIOUR."],
  ["probe echo --moduleId a", "CONFIG_INVALID", "Did you mean --module-id?"],
  ["probe --behaviour echo", "CONFIG_INVALID", "Give BEHAVIOUR without a flag."],
  ["probe echo --note", "CONFIG_INVALID", "--note needs a value."],
  ["probe echo --note --force", "CONFIG_INVALID", "--note needs a value."],
  ["probe echo --note a --note b", "CONFIG_INVALID", "--note is given twice."],
  ["probe echo --count 1.5", "CONFIG_INVALID", "--count: must be a whole number"],
  ["probe echo --count=", "CONFIG_INVALID", '--count: expected number, found ""'],
  ["probe echo --force=no", "CONFIG_INVALID", '--force: expected boolean, found "no"'],
  ["generation probe --force false", "CONFIG_INVALID", 'takes no argument "false"'],
  ["generation probe --mode fsat", "CONTEXT_INVALID", '--mode: found "fsat", did you mean "fast"?'],
  ["generation probe --locator {text}", "CONTEXT_INVALID", "--locator:1:2: not valid JSON"],
  ["generation probe --locator {}", "CONTEXT_INVALID", "--locator: text: is required"],
])("refuses %s", async (line, code, message) => {
  const { exitCode, failure } = await probe(line);
  expect([exitCode, failure.code]).toEqual([2, code]);
  expect(failure.message).toContain(message);
  expect(failure.hint).toBeTruthy();
});

test.concurrent("the version and help are text, or JSON on request", async () => {
  expect(await taphound(["--version"])).toEqual({ exitCode: 0, stdout: `${manifest.version}\n`, stderr: "" });
  expect((await taphoundJson(["--version"])).version).toBe(manifest.version);
  const { stdout } = await taphound(["help", "brief", "validate"]);
  expect(stdout).toContain("--case-id=<text>");
  expect(`${(await taphoundJson(["brief", "validate", "-h"])).help}\n`).toBe(stdout);
});

test.concurrent("each command's help is plain text with an example", async () => {
  for (const { name } of commands) {
    const help = await helpAt(name.split(" "), false);
    expect(help.split("EXAMPLES")[1], name).toMatch(new RegExp(`(taphound|ath) ${name}`));
    expect(help).not.toContain("\x1b");
  }
});

test.concurrent("the first page of help lists each command once, the first steps first", async () => {
  const help = await helpAt([], false);
  const listed = [...help.matchAll(/^ {2}(\S+(?: \S+)?) {2,}\S/gm)].map(([, name]) => name);
  expect(listed.toSorted()).toEqual(commands.map(({ name }) => name).sort());
  expect(listed.slice(0, 2)).toEqual(["demo", "doctor"]);
  expect(listed.slice(-4)).toEqual(["registry list", "run", "run-backend", "skill export"]);
});

test.skipIf(process.platform === "win32")("a terminal gets colour unless NO_COLOR is set", async () => {
  const screen = async (env) => (await onTerminal([...TAPHOUND, "nonsense"], [], { env })).screen;
  expect(await screen({})).toContain("\x1b[31m");
  expect(await screen({ NO_COLOR: "yes" })).toMatch(/^✖ CONFIG_INVALID/);
});

test.concurrent("--json takes true and false, and says so of another value", async () => {
  const run = (flag) => taphound(["schema", "config", flag]);
  expect(answerOf(await run("--json=true")).status).toBe("described");
  expect(JSON.parse((await run("--json=false")).stdout).title).toBe("TapHound config");
  expect((await run("--json=yes")).stderr).toContain("--json takes no value but true or false");
});

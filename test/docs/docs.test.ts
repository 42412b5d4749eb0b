import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GENERATED_PAGES } from "../../scripts/reference-pages.ts";
import { commands, routeOf } from "../../src/cli/commands.ts";
import { ROOT } from "../support/cli.ts";
import { ALL_FLAGS, checkCommandLine } from "./command-lines.ts";
import { checkJsonExample } from "./json-examples.ts";
import { commandLinesOf, piecesOf, pipedJsonOf } from "./markdown.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const find = (...patterns) => patterns.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)]).sort();

const CODE = find("src/**/*.ts", "assets/tools/*.json", "test/{bench,soak,support}/*.ts", "examples/ci/*", "build.ts")
  .map(read)
  .join("\n");

/** The names that GitHub gives a page's headings. */
const anchorsOf = (markdown) =>
  [...markdown.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** What a page says that the product would refuse, or does not have. */
async function problemsOf(markdown, folder) {
  const { blocks, spans, links } = piecesOf(markdown);
  const problems = [];
  const attempt = async (what, check) => {
    try {
      await check();
    } catch (error) {
      problems.push(`${what.replace(/\s+/g, " ").slice(0, 100)} => ${error.message}`);
    }
  };
  for (const { language, text } of blocks) {
    const examples = language === "json" ? [text] : pipedJsonOf(text);
    for (const example of examples) await attempt(example, () => checkJsonExample(example));
    if (!/^(sh|bash|shell|console|ya?ml|)$/.test(language)) continue;
    for (const args of commandLinesOf(text)) await attempt(args.join(" "), () => checkCommandLine(args));
  }
  const otherPrograms = [...blocks.map(({ text }) => text), ...spans.filter((span) => /^\w/.test(span))].join("\n");
  for (const span of spans) {
    const words = span.split(" ");
    const [flag] = /^--[a-z][\w-]*(?= |$)/.exec(span) ?? [];
    // Without the program's name, the harness's `run` and `doctor` could as well be another tool's.
    const { command } = routeOf(words);
    const bare = command && !command.envelope && span.includes(" --") ? [words] : [];
    await attempt(span, async () => {
      for (const args of [...commandLinesOf(span), ...bare]) await checkCommandLine(args, { mention: true });
      if (span.startsWith('{"')) checkJsonExample(span, { mention: true });
      if (flag && !ALL_FLAGS.has(flag) && !CODE.includes(flag) && !otherPrograms.includes(flag))
        throw new Error("no such flag");
      const constant = /^(?!TAPHOUND_VAR_)[A-Z]+(_[A-Z]+)+$/.test(span);
      if (constant && !CODE.includes(span) && !blocks.some(({ text }) => text.includes(span)))
        throw new Error("no such code or variable");
    });
  }
  for (const link of links.filter((target) => !/^\w+:/.test(target))) {
    const [file, anchor] = link.split("#");
    if (!existsSync(join(ROOT, folder, file))) problems.push(`${link} => no such file`);
    else if (anchor && !anchorsOf(file ? read(join(folder, file)) : markdown).includes(anchor))
      problems.push(`${link} => no such heading`);
  }
  return problems;
}

test.each(find("README.md", "CONTRIBUTING.md", "docs/**/*.md", "skills/**/*.md", "examples/**/*.md"))(
  "%s is true to the product",
  async (path) => {
    expect(await problemsOf(read(path), dirname(path))).toEqual([]);
  },
);

test.each([
  "```sh\ntaphound verfy\n```",
  "```sh\nA=1 taphound init \\\n  --agents claude | cat\n```",
  "```sh\ntaphound schema nothing\n```",
  "- step\n\n  ```sh\n  taphound init && ath brief validate\n  ```",
  "Run `init --local`.",
  "Pass `--no-such-flag`.",
  "It fails with `NO_SUCH_CODE`.",
  '```json\n{"action": "click", "locator": {"id": "ok"}}\n```',
  '```json\n{"exitCode": 1, "failure": {"code": "CONFIG_INVALID"}}\n```',
  '```json\n{"what": "is this"}\n```',
  'Use `{"text": "Ok", "index": "first"}`.',
  "See [this](nowhere.md).",
  "See [this](ci.md#nowhere).",
  "See [this](#nowhere).",
])("the check notices %j", async (markdown) => {
  expect(await problemsOf(markdown, "docs")).toHaveLength(1);
});

test("the source's hints name real commands and flags", async () => {
  const mentions = [...CODE.matchAll(/`(taphound [a-z][^`$\\]*)\\?`/g)].map(([, text]) => text);
  expect(mentions).not.toBeEmpty();
  expect(await problemsOf(mentions.map((text) => `\`${text}\``).join("\n"), ".")).toEqual([]);
});

test("every command's examples run that command", () => {
  for (const command of commands) {
    const named = command.examples.flatMap(commandLinesOf).map((args) => routeOf(args).command);
    expect(named, command.name).toContain(command);
  }
});

test.each(Object.keys(GENERATED_PAGES))("%s is current: `bun run docs` writes it", (path) => {
  expect(read(path)).toBe(GENERATED_PAGES[path]());
});

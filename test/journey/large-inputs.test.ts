import { expect, test } from "bun:test";
import { taphoundJson, tempFolder } from "../support/cli.ts";

const flow = (commands) => `appId: a.b\n---\n${commands}`;

async function imported(text) {
  using folder = tempFolder({ "flow.yaml": text });
  return (await taphoundJson(["journey", "import", "flow.yaml", "--output", "out"], { cwd: folder.path })).flows[0];
}

async function lintFailure(steps) {
  using folder = tempFolder({ "j.json": JSON.stringify({ version: 1, name: "j", steps }) });
  return (await taphoundJson(["journey", "lint", "j.json"], { cwd: folder.path })).failure;
}

test.concurrent("a flow of too many tokens is refused by that limit", async () => {
  const { status, problems } = await imported(flow('- tapOn: "a\nb"\n'.repeat(30_000)));
  expect([status, problems[0].message]).toEqual(["refused", expect.stringContaining("100000 YAML tokens")]);
});

test.concurrent("selectors with large repeat counts are imported", async () => {
  const commands = Array.from(
    { length: 1000 },
    (_, at) => `- tapOn: "${at % 2 ? "(?i)" : ""}${at}${"a{1000}".repeat(63)}"\n`,
  );
  expect((await imported(flow(commands.join("")))).status).toBe("imported");
});

test.concurrent("a large Journey of invalid steps is refused at its first", async () => {
  const { details } = await lintFailure(Array(230_000).fill({ action: "x" }));
  expect(details.problems.map(({ path }) => path)).toEqual(["steps.0.action"]);
  expect((await lintFailure(Array(3).fill({ action: "x" }))).details.problems).toHaveLength(3);
});

test.concurrent.each(["(?i)a{3,2}", "(?i)a{1001}", "(?i)a{2}("])("the pattern %s is still refused", async (text) => {
  const failure = await lintFailure([{ action: "click", locator: { text, match: "regex" } }]);
  expect(failure.details.problems[0].path).toBe("steps.0.locator");
});

import { expect, test } from "bun:test";
import { ProgressNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { catalogue } from "../../src/commands/list.ts";
import { ECHO, HANG, manifest, untilEnded, workplace } from "../harness/support.ts";
import { until } from "../support/virtual.ts";
import { connect, YES } from "./support.ts";

/** The list is in the model's context on every turn. */
const LIST_BUDGET_BYTES = 27_000;

const project = () =>
  workplace({
    ".taphound/tools/demo.json": manifest({
      say: { target: "bin/echo {text}", properties: { text: { type: "string" } } },
      ship: { target: "bin/echo {to}", properties: { to: { type: "string" } }, side_effect: "external_write" },
      hang: { target: "bin/hang" },
    }),
    "bin/echo": ECHO,
    "bin/hang": HANG,
  });

test.concurrent("the list has every command and the project's capabilities, within its budget", async () => {
  using place = project();
  place.write(".taphound/tools/broken.json", "{");
  await using mcp = await connect(place.path);
  const { tools } = await mcp.client.listTools();
  const commands = catalogue.filter((command) => !command.cliOnly).map(({ name }) => name.replace(/[ -]/g, "_"));
  expect(tools.map(({ name }) => name).sort()).toEqual(
    [...commands, "demo__hang", "demo__say", "demo__ship", "run"].sort(),
  );
  expect(commands).not.toContain("run_backend");
  const named = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
  expect(named.inspect).toMatchObject({ inputSchema: { required: ["bundle"] }, annotations: { readOnlyHint: true } });
  expect(named.demo__ship.annotations).toEqual({ destructiveHint: true, openWorldHint: true });
  expect(named.verify.annotations.openWorldHint).toBe(false);
  expect(named.do.inputSchema.properties.steps.items.properties.action.description).toContain("inputText(");
  const additive = tools.filter(({ annotations }) => annotations.destructiveHint === false).map(({ name }) => name);
  expect(additive.filter((name) => !name.startsWith("generation_"))).toEqual([
    "context_refresh",
    "context_rehash",
    "do",
  ]);
  expect(mcp.client.getInstructions()).toContain("broken.json:1:2");
  expect(JSON.stringify(tools).length + mcp.client.getInstructions().length).toBeLessThan(LIST_BUDGET_BYTES);
});

test.concurrent("results are structured, failures are errors, and progress arrives", async () => {
  using place = project();
  await using mcp = await connect(place.path);
  const progress = [];
  // The client drops a call's own progress if it comes in one chunk with the result, so this listens for all of it.
  mcp.client.setNotificationHandler(ProgressNotificationSchema, ({ params }) => progress.push(params.message));
  const said = await mcp.result("demo__say", { text: "hi" }, { onprogress() {} });
  expect(said).toMatchObject({ isError: false, structuredContent: { ok: true, data: { output: { args: ["hi"] } } } });
  expect(JSON.parse(said.content[0].text)).toEqual(said.structuredContent);
  expect(progress).toEqual(["Running demo.say"]);
  expect((await mcp.call("inspect", { bundle: said.structuredContent.data.bundle_dir })).ok).toBe(true);
  expect(await mcp.result("schema", { nme: "config" })).toMatchObject({
    isError: true,
    structuredContent: { exitCode: 2, failure: { code: "CONFIG_INVALID" } },
  });
  expect((await mcp.call("run", { capability: "xhs.select-pending", input: { pending_dir: "bin" } })).data.status).toBe(
    "empty",
  );
  await expect(mcp.result("run_backend")).rejects.toThrow("There is no tool");
});

test.concurrent("no argument lets the model write, or declare a capability of its own", async () => {
  using place = project();
  await using mcp = await connect(place.path);
  place.write(".taphound/tools/demo.json", manifest({ ship: { target: "bin/echo" }, late: { target: "bin/echo" } }));
  const tries = [
    ["demo__ship", { to: "x", allowExternalWrite: true }, "unsafe_side_effect"],
    ["run", { capability: "demo.ship", input: { to: "x" } }, "unsafe_side_effect"],
    ["run", { capability: "demo.ship", allowExternalWrite: true }, "invalid_input"],
    ["run", { capability: "taphound.run", input: { allowExternalWrite: true } }, "unknown_capability"],
    ["run", { capability: "taphound.run-backend" }, "unknown_capability"],
    ["doctor", { selfTest: true }, "unsafe_side_effect"],
    ["run", { capability: "demo.late" }, "unknown_capability"],
  ];
  for (const [name, input, type] of tries) expect((await mcp.call(name, input)).error.type).toBe(type);
  expect(place.has("bin/ran")).toBe(false);
});

test.concurrent("an external write runs only on the user's yes, each time", async () => {
  using place = project();
  const refusals = [{ action: "decline" }, { action: "cancel" }, { action: "accept", content: { confirm: false } }];
  await using mcp = await connect(place.path, { answers: [...refusals, YES, { action: "decline" }] });
  const ship = () => mcp.call("demo__ship", { to: "production" });
  for (const _ of refusals) expect((await ship()).ok).toBe(false);
  expect(place.has("bin/ran")).toBe(false);
  expect((await ship()).ok).toBe(true);
  expect((await ship()).ok).toBe(false);
  expect(mcp.questions[0]).toBe('Allow the external write demo.ship?\nDo ship.\nInput: {"to":"production"}');
});

test.concurrent("the server's flag allows external writes", async () => {
  using place = project();
  await using mcp = await connect(place.path, { flags: ["--allow-external-write"] });
  expect((await mcp.call("demo__ship", { to: "x" })).ok).toBe(true);
});

test.concurrent("cancelling a call ends its processes, and the server goes on", async () => {
  using place = project();
  await using mcp = await connect(place.path);
  const cancel = new AbortController();
  const call = mcp.call("demo__hang", {}, { signal: cancel.signal }).catch(() => "cancelled");
  await until(() => place.has("pids"));
  cancel.abort();
  expect(await call).toBe("cancelled");
  await untilEnded(place);
  expect((await mcp.call("demo__say", { text: "still here" })).ok).toBe(true);
});

test.concurrent.each([
  ["the client goes away", (mcp) => mcp.client.close()],
  ["the server is told to end", (mcp) => process.kill(mcp.pid, "SIGTERM")],
])("a call's processes end when %s", async (_, leave) => {
  using place = project();
  await using mcp = await connect(place.path);
  const call = mcp.call("demo__hang").catch(() => {});
  await until(() => place.has("pids"));
  await leave(mcp);
  await call;
  expect(await untilEnded(place)).toHaveLength(2);
});

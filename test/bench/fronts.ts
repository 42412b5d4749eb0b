// The three ways to call a command. Each measures one call: its answer, its time, and its process's peak memory.

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { parametersOf } from "../../src/cli/parameters.ts";
import { catalogue } from "../../src/commands/list.ts";
import { ROOT } from "../support/cli.ts";
import { LIMIT_MS, peakMegabytes, weighed } from "./measure.ts";

const commandOf = (name) => catalogue.find((command) => command.name === name);

function wordsOf(name, input) {
  const flags = parametersOf(commandOf(name)).flatMap(({ key, label, positional }) =>
    [input[key] ?? []].flat().flatMap((value) => {
      if (value === true) return [label];
      return positional ? [value] : [label, String(value)];
    }),
  );
  return [...name.split(" "), ...flags, "--json"];
}

const commandLine = (program) => async (name, input, options) => {
  const { stdout, ...cost } = await weighed([...program, ...wordsOf(name, input)], options);
  return { answer: JSON.parse(stdout), ...cost };
};

/** A new server for each call, so that its peak is that call's. Its start is not timed, since a client pays it once. */
const mcp = (binary) => async (name, input, options) => {
  if (commandOf(name).cliOnly) return { answer: (await commandLine([binary])(name, input, options)).answer };
  const client = new Client({ name: "bench", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { confirm: true } }));
  const server = { command: binary, args: ["mcp"], stderr: "ignore", ...options } as const;
  const transport = new StdioClientTransport(server);
  await client.connect(transport);
  try {
    const start = performance.now();
    const call = { name: name.replace(/[ -]/g, "_"), arguments: input };
    const { structuredContent: answer, isError } = await client.callTool(call, undefined, { timeout: LIMIT_MS });
    const ms = performance.now() - start;
    if (isError) throw new Error(`${name} failed over MCP: ${JSON.stringify(answer).slice(0, 800)}`);
    return { answer, ms, megabytes: peakMegabytes(transport.pid) };
  } finally {
    await client.close();
  }
};

/** Deno is undefined where it is not installed. */
export function frontsOf(binary) {
  const deno = Bun.which("deno");
  return {
    binary: commandLine([binary]),
    MCP: mcp(binary),
    Deno: deno ? commandLine([deno, "run", "--allow-all", join(ROOT, "src/main.ts")]) : undefined,
  };
}

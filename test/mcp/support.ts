import { expect } from "bun:test";
import { cpSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { BASE_ENV, TAPHOUND, tempFolder } from "../support/cli.ts";
import { EXAMPLE_PROJECT } from "../support/virtual.ts";

export const YES = { action: "accept", content: { confirm: true } };

/** The SDK's own client on `taphound mcp`. With `answers` it has a user, who gives them in turn. */
export async function connect(cwd, { env = { TAPHOUND_ADB: "/no/adb" }, flags = [], answers = undefined } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: answers ? { elicitation: {} } : {} });
  const questions = [];
  if (answers)
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => answers[questions.push(params.message) - 1]);
  const [command, ...args] = TAPHOUND;
  const transport = new StdioClientTransport({
    command,
    args: [...args, "mcp", ...flags],
    cwd,
    env: { ...BASE_ENV, ...env },
    stderr: "ignore",
  });
  await client.connect(transport);
  const result = (name, input = {}, options = {}) => client.callTool({ name, arguments: input }, undefined, options);
  return {
    client,
    questions,
    pid: transport.pid,
    result,
    call: async (...all) => JSON.parse((await result(...all)).content[0].text),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export const click = (resourceId, more = {}) => ({ action: "click", locator: { resourceId }, ...more });
export const shows = (text, timeoutMs) => ({ expect: { type: "element", locator: { text }, timeoutMs } });

export function shop(steps = []) {
  const project = tempFolder({ "journey.json": { version: 1, name: "A Journey", steps } });
  cpSync(EXAMPLE_PROJECT, project.path, { recursive: true, filter: (path) => !path.endsWith(".taphound/build") });
  return project;
}

export function expectImage({ content }) {
  expect(content[1]).toMatchObject({ type: "image", mimeType: "image/png" });
  expect(Buffer.from(content[1].data, "base64").toString("latin1", 1, 4)).toBe("PNG");
}

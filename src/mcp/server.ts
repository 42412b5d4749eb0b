import process from "node:process";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/cfworker";
import { loadRegistry, pinRegistry } from "../harness/registry/registry.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { VERSION } from "../platform/runtime.ts";
import { quote } from "../platform/text.ts";
import { inBackground } from "../platform/time.ts";
import { callTool } from "./call.ts";
import type { ServerFlags } from "./command.ts";
import { elicitation } from "./elicit.ts";
import { listingOf, RUN_TOOL } from "./listing.ts";

/** Clients give up on a call that is silent for a minute, and a build can be. */
const HEARTBEAT_MS = 15_000;

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Serves until the client goes away or the context's signal aborts, and returns once every call has cleaned up. */
export async function serve(flags: ServerFlags, context: CommandContext): Promise<void> {
  // Loaded once: a manifest that the model writes later declares nothing.
  const registry = loadRegistry(flags, context);
  pinRegistry(registry, context.env);
  for (const { failure } of registry.broken) context.progress(failure.message, "warn");
  const { tools, instructions, capabilities } = listingOf(registry);
  const server = new Server(
    { name: "taphound", version: VERSION },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator: new CfWorkerJsonSchemaValidator() },
  );
  const running = new Map<Promise<unknown>, AbortController>();
  const typedPasswords: CommandContext["typedPasswords"] = new Map();
  let closed = false;

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args = {} } }, request) => {
    if (name !== RUN_TOOL && !capabilities.has(name)) {
      throw new McpError(ErrorCode.InvalidParams, `There is no tool ${quote(name)}.`);
    }
    // The SDK aborts with the client's words as the reason, which a command would take for a bug of its own.
    const stop = new AbortController();
    const { signal } = stop;
    request.signal.addEventListener("abort", () => stop.abort());
    if (request.signal.aborted || closed) stop.abort();
    const progress = progressOf(request);
    const heartbeat = setInterval(() => progress("Still working"), HEARTBEAT_MS);
    const ask = elicitation(server, request.requestId, signal);
    const call = callTool(capabilities.get(name), args, {
      registry,
      flags,
      context: { ...context, cwd: registry.root, signal, progress, ask, typedPasswords },
    });
    running.set(call, stop);
    try {
      return await call;
    } finally {
      running.delete(call);
      clearInterval(heartbeat);
    }
  });

  await new Promise<void>((gone, fail) => {
    server.onclose = gone;
    process.stdin.on("end", gone).on("error", () => gone());
    process.stdout.on("error", () => gone());
    if (context.signal.aborted) gone();
    context.signal.addEventListener("abort", () => gone());
    server.connect(new StdioServerTransport()).catch(fail);
  });
  closed = true;
  for (const stop of running.values()) stop.abort();
  await Promise.allSettled(running.keys());
  await server.close();
}

function progressOf({ _meta, sendNotification }: Request): (message: string) => void {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    inBackground(
      sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } }),
    );
  };
}

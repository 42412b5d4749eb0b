import { readFileSync, statSync } from "node:fs";
import type { CallToolResult, ImageContent } from "@modelcontextprotocol/sdk/types.js";
import * as v from "valibot";
import { failureEnvelope } from "../harness/envelope.ts";
import { callCommand, failedAnswer } from "../harness/registry/own-tool.ts";
import { findCapability, type Registry } from "../harness/registry/registry.ts";
import type { Permissions } from "../harness/run/permissions.ts";
import { runCapability } from "../harness/run/run.ts";
import { stepTools } from "../harness/run/step-tools.ts";
import type { Capability, Input, OwnCapability } from "../harness/tool.ts";
import type { Answer, CommandContext } from "../platform/command-context.ts";
import { TextSchema } from "../platform/fields.ts";
import { strict, validate } from "../platform/validate.ts";
import type { ServerFlags } from "./command.ts";
import { leanAnswer } from "./lean.ts";

/** As base64 this stays under the 5 MB that models' APIs take for an image. */
const MAX_IMAGE_BYTES = 3_500_000;

const RunSchema = strict({ capability: TextSchema, input: v.optional(v.unknown(), {}) });

export interface Call {
  registry: Registry;
  flags: ServerFlags;
  context: CommandContext;
}

/** Without a capability, the arguments name one: that is the `run` tool. */
export async function callTool(listed: Capability | undefined, args: Input, given: Call): Promise<CallToolResult> {
  const tools = stepTools(
    { ...given.flags, registry: given.registry, permissions: permissionsOf(given) },
    given.context,
  );
  const call = { ...given, context: { ...given.context, tools } };
  if (listed && "command" in listed) return callOwn(listed, args, call);
  const { registry, flags, context } = call;
  try {
    const { capability, input } = listed ? { capability: listed.id, input: args } : validate(RunSchema, args, "run");
    const request = { root: registry.root, input, previewDir: flags.previewDir, permissions: permissionsOf(call) };
    return resultOf(await runCapability(findCapability(registry, capability), request, context));
  } catch (error) {
    return resultOf(failureEnvelope(error));
  }
}

function permissionsOf({ flags, context }: Call): Permissions {
  return {
    externalWrite: flags.allowExternalWrite ?? false,
    riskApproval: flags.allowRiskyActions ?? false,
    askUser: context.ask,
  };
}

async function callOwn(capability: OwnCapability, args: Input, call: Call): Promise<CallToolResult> {
  const { command } = capability;
  const { entries } = command.input;
  const input = "tools" in entries && !("allowExternalWrite" in entries) ? { ...args, tools: call.flags.tools } : args;
  const { fullAnswers } = call.flags;
  const audience = fullAnswers ? "program" : "model";
  const answer = await callCommand(capability, input, permissionsOf(call), call.context, audience).catch((error) =>
    failedAnswer(command, error),
  );
  if (wasThrown(answer)) return resultOf(answer);
  const image = imageOf(command.image?.(answer));
  if (fullAnswers) return resultOf(answer, image);
  const result = resultOf(await leanAnswer(command, args, answer), image);
  // Gemini CLI turns all of an error into text, an image too. A verdict on the app is no error of the call.
  if (answer.exitCode > 1) return { ...result, content: result.content.slice(0, 1) };
  // Codex drops `content` when there is structured content, and the image with it.
  return image ? { content: result.content, isError: false } : { ...result, isError: false };
}

/** The answer of a command that threw lacks the fields that `image` and `render` read. */
function wasThrown(answer: Answer): boolean {
  return "error" in answer || ("status" in answer && answer.status === "error" && !("report" in answer));
}

function imageOf(path: string | undefined): ImageContent | undefined {
  const size = path && statSync(path, { throwIfNoEntry: false })?.size;
  if (!path || !size || size > MAX_IMAGE_BYTES) return undefined;
  return { type: "image", mimeType: "image/png", data: readFileSync(path, "base64") };
}

function resultOf(answer: Answer, image?: ImageContent): CallToolResult {
  const content = [{ type: "text" as const, text: JSON.stringify(answer) }, ...(image ? [image] : [])];
  return { content, structuredContent: { ...answer }, isError: answer.exitCode !== 0 };
}

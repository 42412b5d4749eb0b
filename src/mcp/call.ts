import { readFileSync, statSync } from "node:fs";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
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
  const answer = await callCommand(capability, input, permissionsOf(call), call.context).catch((error) =>
    failedAnswer(command, error),
  );
  return resultOf(answer, wasThrown(answer) ? undefined : command.image?.(answer));
}

/** The answer of a command that threw lacks the fields that `image` reads. */
function wasThrown(answer: Answer): boolean {
  return "error" in answer || ("status" in answer && answer.status === "error");
}

function resultOf(answer: Answer, imagePath?: string): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: JSON.stringify(answer) }];
  const size = imagePath && statSync(imagePath, { throwIfNoEntry: false })?.size;
  if (imagePath && size && size <= MAX_IMAGE_BYTES) {
    content.push({ type: "image", mimeType: "image/png", data: readFileSync(imagePath, "base64") });
  }
  return { content, structuredContent: { ...answer }, isError: answer.exitCode !== 0 };
}

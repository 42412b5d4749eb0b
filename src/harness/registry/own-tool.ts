import { toJsonSchema } from "@valibot/to-json-schema";
import type { Command } from "../../platform/command.ts";
import type { Answer, CommandContext } from "../../platform/command-context.ts";
import { isObject } from "../../platform/exact-json.ts";
import { errorAnswer, type FailureData } from "../../platform/failure.ts";
import { byText } from "../../platform/text.ts";
import { strict, validate } from "../../platform/validate.ts";
import { type Envelope, errorTypeOf, type FailedEnvelope, failureEnvelope } from "../envelope.ts";
import { authorize, type Permissions } from "../run/permissions.ts";
import type { Input, OwnCapability, Tool } from "../tool.ts";
import type { InputSchema } from "./manifest-schema.ts";

export const OWN_TOOL = "taphound";

export function ownTool(catalogue: readonly Command[]): Tool {
  return {
    name: OWN_TOOL,
    displayName: "TapHound",
    category: "android",
    description: "Proves that an Android app does what it should: replays Journeys over adb and generates new ones.",
    capabilities: catalogue
      .filter((command) => !command.cliOnly)
      .map(capabilityOf)
      .sort(byText((each) => each.id)),
  };
}

function capabilityOf(command: Command): OwnCapability {
  const name = command.name.replaceAll(" ", "-");
  return {
    id: `${OWN_TOOL}.${name}`,
    name,
    summary: command.summary,
    tool: OWN_TOOL,
    sideEffect: command.sideEffect,
    get inputSchema() {
      const { $schema: _, ...schema } = toJsonSchema(offeredInput(command), { errorMode: "ignore", typeMode: "input" });
      return schema as InputSchema;
    },
    examples: command.examples,
    command,
  };
}

/** What a command that runs steps may run is the user's to say, on the command line of `mcp` or `run`. */
function offeredInput({ input }: Command): Command["input"] {
  if (!("allowExternalWrite" in input.entries)) return input;
  const { allowExternalWrite: _, tools: _folders, ...entries } = input.entries;
  return strict(entries);
}

/**
 * Runs one of TapHound's commands for a program. Input that is wrong or not permitted throws;
 * whatever happens after that is the answer, as `--json` would print it.
 */
export async function callCommand(
  capability: OwnCapability,
  input: unknown,
  permissions: Permissions,
  context: CommandContext,
  audience: "model" | "program" = "program",
): Promise<Answer> {
  const { command, id } = capability;
  if (typeof input === "object" && input) await command.beforeChecks?.({ ...input }, context.cwd);
  const authorized = await authorize(
    capability,
    permissions,
    (): Input => validate(offeredInput(command), withStepsAsText(command, input), `The input of ${id}`),
  );
  try {
    const onlyUserApproves = !permissions.riskApproval;
    return await command.run(authorized, { ...context, audience, readStdin: undefined, onlyUserApproves });
  } catch (error) {
    return failedAnswer(command, error);
  }
}

function withStepsAsText({ steps }: Command, input: unknown): unknown {
  if (!steps || !isObject(input) || typeof input[steps] !== "object") return input;
  return { ...input, [steps]: JSON.stringify(input[steps]) };
}

export function failedAnswer(command: Command, error: unknown): Answer {
  return command.envelope ? failureEnvelope(error) : errorAnswer(error);
}

type AnyAnswer = Envelope & { failure?: FailureData; report?: { primaryFailure?: FailureData } };

/** An answer's failure in the envelope's terms. */
export function failureIn(answer: Answer, id: string): FailedEnvelope | undefined {
  const { exitCode, error, report, failure = report?.primaryFailure } = answer as AnyAnswer;
  if (exitCode === 0) return undefined;
  return {
    ok: false,
    exitCode,
    error: error ?? {
      type: errorTypeOf(exitCode, failure?.code),
      message: failure?.message ?? `${id} ended with exit code ${exitCode}.`,
      fix: failure?.hint ?? "Read the answer in data.output.",
      code: failure?.code,
    },
  };
}

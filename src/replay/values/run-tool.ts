/** The one place that runs a `run` step, for `setup`, `steps` and `teardown` alike. It needs no device. */
import type { AnyStep, RunStep } from "../../journey/step-schema.ts";
import { placedSteps } from "../../journey/steps.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import type { OpenTool, ToolResult, Tools } from "../../platform/tools.ts";
import type { RunValues } from "./run-values.ts";

const TAIL_LENGTH = 600;
const MAX_VALUE_LENGTH = 65_536;

/** What a run's `run` steps share. `values` lasts for the run, from its `setup` to its `teardown`. */
export interface ToolPlace {
  root: string;
  tools: Tools | undefined;
  values: RunValues;
  signal: AbortSignal;
}

type Opening = Pick<ToolPlace, "root" | "tools"> & { values: Pick<RunValues, "isSecret"> };

function open({ capability, input = {}, into = {} }: RunStep, { root, tools, values }: Opening): Promise<OpenTool> {
  if (!tools) throw new Failure("CONFIG_INVALID", `This command cannot run the capability ${capability}.`);
  return tools.open(capability, { root, input, keepsSecret: Object.keys(into).some((name) => values.isSecret(name)) });
}

/** Fails unless every `run` step among them can and may run, so that a run does not stop halfway for that. */
export async function checkTools(steps: readonly AnyStep[], place: Opening): Promise<void> {
  for (const { step } of placedSteps(steps)) if (step.action === "run") await open(step, place);
}

/** Runs a step whose variables are filled in, and sets those of its `into`. */
export async function runTool(step: RunStep, place: ToolPlace): Promise<Pick<OpenTool, "changesNothing">> {
  const { capability, input = {}, into = {} } = step;
  const { values, signal } = place;
  const tool = await open({ ...step, input: {} }, place);
  const result = await tool.run(input, signal, values.held).catch((error) => {
    const failure = toFailure(error);
    throw failure.exitCode === 1 ? new Failure("RUN_STEP_FAILED", `${capability}: ${failure.message}`) : failure;
  });
  // What a failed tool printed is kept too: it may be a secret to mask, or an id that `teardown` needs.
  const missing: string[] = [];
  for (const [name, pointer] of Object.entries(into)) {
    const value = textAt(result.output, pointer);
    if (value === undefined || value.length > MAX_VALUE_LENGTH) missing.push(pointer);
    else values.set(name, value, { secret: result.credentials.includes(value) });
  }
  for (const credential of result.credentials) values.learn(credential);
  if (result.untrue) throw new Failure("EXPECT_SCRIPT_FAILED", result.untrue);
  const problem = result.problem ?? (missing[0] === undefined ? undefined : lack(result.output, missing[0]));
  if (problem === undefined) return tool;
  const mayHoldSecret = Object.keys(into).some((name) => values.isSecret(name));
  const tail = tailOf(result, mayHoldSecret, values);
  throw new Failure("RUN_STEP_FAILED", `${capability} ${problem}${tail ? `: ${tail}` : "."}`, { hint: result.hint });
}

/** The part of a JSON value that a pointer (RFC 6901) names, as a variable holds it. Null counts as nothing. */
function textAt(output: unknown, pointer: string): string | undefined {
  const keys = pointer.split("/").slice(1);
  const value = keys.reduce((parent, written) => {
    const key = written.replaceAll("~1", "/").replaceAll("~0", "~");
    const hasKeys = typeof parent === "object" && parent !== null && !JSON.isRawJSON(parent);
    return hasKeys && Object.hasOwn(parent, key) ? (parent as Record<string, unknown>)[key] : undefined;
  }, output);
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" ? value : JSON.stringify(value);
}

function lack(output: unknown, pointer: string): string {
  if (output === undefined) return "printed no JSON";
  if (textAt(output, pointer)) return `printed over ${MAX_VALUE_LENGTH} characters at ${quote(pointer)}`;
  const keys = typeof output === "object" && output !== null ? Object.keys(output) : [];
  return `printed nothing at ${quote(pointer)}${keys.length > 0 ? ` (its keys are ${shorten(keys.join(", "), 200)})` : ""}`;
}

/** A secret on stdout that no pointer found is unknown, and could not be masked. So stdout is then not quoted. */
function tailOf({ stdout, stderr, problem, redact }: ToolResult, mayHoldSecret: boolean, values: RunValues): string {
  const said = problem || !mayHoldSecret ? stderr.trim() : "";
  const text = said || (mayHoldSecret ? "" : stdout.trim());
  return redact(values.secrets.mask(text)).slice(-TAIL_LENGTH).toWellFormed();
}

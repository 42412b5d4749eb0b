import { Validator } from "@cfworker/json-schema";
import { parametersOf } from "../../src/cli/parameters.ts";
import { sortArguments } from "../../src/cli/parse.ts";
import { readCommandLine } from "../../src/cli/run.ts";
import { IndexSchema, InteractionPolicySchema, ShardSchema } from "../../src/context/store/schema.ts";
import { EnvelopeSchema } from "../../src/generation/proposal/parse.ts";
import { ManifestSchema } from "../../src/harness/registry/manifest-schema.ts";
import { ExpectationSchema } from "../../src/journey/expectation-schema.ts";
import { ExternalFlowSchema, FlowSchema, JourneySourceSchema } from "../../src/journey/flows/schema.ts";
import { JourneySchema } from "../../src/journey/schema.ts";
import { ExternalStepSchema, StepSchema } from "../../src/journey/step-schema.ts";
import { listAssets, readAssetText } from "../../src/platform/assets.ts";
import { FAILURES } from "../../src/platform/failure-codes.ts";
import { validate } from "../../src/platform/validate.ts";
import { LocatorSchema, TEXT_FIELDS } from "../../src/screen/locator-schema.ts";
import { ConfigSchema } from "../../src/workspace/config.ts";
import { parseJson } from "../../src/workspace/json-file.ts";

const has =
  (...keys) =>
  (value) =>
    keys.some((key) => key in value);

/** The first row whose test holds says what an example is. */
const FORMATS = [
  [({ kind }) => kind === "flow", FlowSchema],
  [({ kind }) => kind === "journeySource", JourneySourceSchema],
  [({ kind }) => kind === "externalFlow", ExternalFlowSchema],
  [has("proposal"), EnvelopeSchema],
  [has("expectedActivity"), ExternalStepSchema],
  [has("action"), StepSchema],
  [has("steps"), JourneySchema],
  [has("run"), ConfigSchema],
  [has("capabilities"), ManifestSchema],
  [has("moduleId"), ShardSchema],
  [has("modules"), IndexSchema],
  [has("allowedActions"), InteractionPolicySchema],
  [has("type"), ExpectationSchema],
  [has(...TEXT_FIELDS, "has"), LocatorSchema],
];

/** Formats whose keys a page may show without the rest of the file. */
const EXCERPTS = [JourneySchema, ConfigSchema, ShardSchema, IndexSchema];

const TOOL_INPUTS = ["assets/tools", "examples/tools"]
  .flatMap(listAssets)
  .filter((path) => path.endsWith(".json"))
  .flatMap((path) => JSON.parse(readAssetText(path)).capabilities ?? [])
  .map(({ input_schema }) => new Validator({ ...input_schema, additionalProperties: false }));

/** Answers have no schema. Their failure codes must exist, and go with their exit code. */
function checkAnswer(answer) {
  const code = (answer.failure ?? answer.report?.primaryFailure ?? answer.error)?.code;
  if (code && !FAILURES[code]) throw new Error(`there is no code ${code}`);
  if (code && answer.status !== "recoveryRequired" && FAILURES[code][0] !== answer.exitCode) {
    throw new Error(`${code} is exit ${FAILURES[code][0]}`);
  }
}

function checkValue(value, mention) {
  if (Array.isArray(value)) return value.map((item) => checkValue(item, mention));
  if ("exitCode" in value) return checkAnswer(value);
  if (value.status === "authored" || value.status === "blocked") return; // What the Brief author's skill answers.
  if (value.mcpServers) {
    const { command, rest } = readCommandLine(value.mcpServers.taphound.args);
    return sortArguments(command, parametersOf(command), rest);
  }
  const [, schema] = FORMATS.find(([is]) => is(value)) ?? [];
  if (schema) return validate(schema, value, "the example");
  const whole = EXCERPTS.find(({ entries }) => Object.keys(value).every((key) => key in entries));
  if (whole) return Object.keys(value).map((key) => validate(whole.entries[key], value[key], key));
  if (TOOL_INPUTS.some((input) => input.validate(value).valid)) return;
  if (!mention) throw new Error("it is of no format that test/docs/json-examples.ts knows");
}

function isJson(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** Throws unless the product would take the example. A block may hold one a line; a `mention` may be a sketch. */
export function checkJsonExample(text, { mention = false } = {}) {
  if (mention && !isJson(text)) return;
  if (/^"\w+":/.test(text)) return checkJsonExample(`{${text}}`);
  // An id or a hash may be left for the reader to fill in.
  const filled = text.replace(/(?<=(Id|Hash|[Ss]ha256)": *)"(<\w+>|[A-Z]+|[\w-]*…)"/g, `"${"0".repeat(64)}"`);
  const lines = filled.split("\n").filter((line) => line.trim());
  for (const one of lines.every(isJson) ? lines : [filled]) checkValue(parseJson(one, "the example"), mention);
}

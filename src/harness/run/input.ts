import { statSync } from "node:fs";
import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { isObject } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { nearest, quote, shorten } from "../../platform/text.ts";
import { MANIFEST_HINT } from "../registry/manifest.ts";
import type { DeclaredCapability, Input, Workplace } from "../tool.ts";
import { resolvePath } from "./template.ts";

const MAX_PROBLEMS = 5;

/** These only announce the errors of their parts, which follow. */
const WRAPPERS = new Set(["properties", "items", "prefixItems", "allOf", "$ref", "if"]);

/** Checks the input against the capability's schema, fills in defaults and makes paths absolute. */
export function prepareInput(capability: DeclaredCapability, value: unknown, place: Workplace): Input {
  const { id, inputSchema } = capability;
  const refuse = (problems: string[]): never => {
    const message = `The input of ${id}: ${problems.slice(0, MAX_PROBLEMS).join("; ")}`;
    throw new Failure("CONFIG_INVALID", message, { hint: `\`taphound skill export ${id}\` describes the input.` });
  };
  if (!isObject(value)) return refuse(["must be a JSON object"]);
  const properties = Object.entries(inputSchema.properties ?? {});
  const defaults = properties.filter(([, each]) => "default" in each).map(([key, each]) => [key, each.default]);
  const input: Input = { ...Object.fromEntries(defaults), ...value };
  const problems = [...unknownKeys(capability, input), ...roundedNumbers(value)];
  if (problems.length === 0) problems.push(...schemaProblems(capability, input));
  if (problems.length > 0) refuse(problems);
  for (const [key, { "x-path": kind }] of properties) {
    if (!kind || !Object.hasOwn(input, key)) continue;
    const absolute = (given: unknown): unknown => {
      if (typeof given !== "string") return given;
      if (given === "" || given.includes("\0")) refuse([`${key}: ${quote(shorten(given, 60))} is not a path`]);
      const path = resolvePath(place.root, given, place.env);
      const problem = kind !== "any" && pathProblem(path, kind);
      return problem ? refuse([`${key}: ${shorten(path, 300)} ${problem}`]) : path;
    };
    input[key] = Array.isArray(input[key]) ? input[key].map(absolute) : absolute(input[key]);
  }
  return input;
}

function unknownKeys({ inputSchema }: DeclaredCapability, input: Input): string[] {
  if (inputSchema.additionalProperties !== false || inputSchema.patternProperties) return [];
  const known = Object.keys(inputSchema.properties ?? {});
  const unknown = Object.keys(input).filter((key) => !known.includes(key));
  return unknown.slice(0, MAX_PROBLEMS).map((key) => {
    const shown = shorten(key, 60);
    const meant = nearest(shown, known);
    return `${shown}: unknown key${meant ? `, did you mean ${quote(meant)}?` : `; the keys here are ${known.join(", ") || "none"}`}`;
  });
}

/** An MCP request reaches us already parsed, so its large numbers have lost digits. The program must not get those. */
function roundedNumbers(input: Input): string[] {
  const problems: string[] = [];
  JSON.stringify(input, (key, value) => {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      problems.push(
        `${shorten(key, 60)}: a number this large loses digits on its way here; use \`taphound run\`, or send a string`,
      );
    }
    return value;
  });
  return problems;
}

function schemaProblems({ id, inputSchema }: DeclaredCapability, input: Input): string[] {
  // The validator does not know the numbers that are kept as text.
  const plain: unknown = JSON.parse(JSON.stringify(input));
  let errors: OutputUnit[];
  try {
    // The validator marks the schema that it is given.
    errors = new Validator(structuredClone(inputSchema) as Schema, "2020-12").validate(plain).errors;
  } catch (error) {
    const message = `The input_schema of ${id} cannot be used: ${shorten((error as Error).message, 200)}`;
    throw new Failure("TOOL_SPEC_INVALID", message, { hint: MANIFEST_HINT });
  }
  const specific = errors.filter(({ keyword }) => !WRAPPERS.has(keyword));
  return (specific.length > 0 ? specific : errors).map(({ instanceLocation, error }) => {
    const path = instanceLocation.split("/").slice(1).join(".");
    return shorten(path ? `${path}: ${error}` : error, 300);
  });
}

function pathProblem(path: string, kind: "file" | "folder" | "existing"): string | undefined {
  try {
    const found = statSync(path).isDirectory() ? "folder" : "file";
    return kind === "existing" || kind === found ? undefined : `is not a ${kind}`;
  } catch {
    return "does not exist";
  }
}

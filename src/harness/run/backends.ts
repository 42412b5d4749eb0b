import { Buffer } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isObject, parseExact } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { isFolder, jsonText, temporaryFile } from "../../platform/files.ts";
import { canonicalJson } from "../../platform/hash.ts";
import { selfCommand } from "../../platform/runtime.ts";
import { quote, shorten } from "../../platform/text.ts";
import { failureEnvelope } from "../envelope.ts";
import { type Examined, examineBundle } from "../inspect.ts";
import type { Redactor } from "../redaction/redact.ts";
import { redactBundle } from "../redaction/redact-bundle.ts";
import { isPlainText, type Redacted, redactBytes, secretWarning } from "../redaction/redact-bytes.ts";
import type { ProcessSpec, TemplateSpec } from "../registry/manifest-schema.ts";
import { type Pins, requireUnchanged } from "../registry/pinned-scripts.ts";
import type { Input, Outcome, Workplace } from "../tool.ts";
import { type Ran, runProgram, textOf } from "./program.ts";
import { argumentsOf, fill, namesIn, resolvePath, scriptOf } from "./template.ts";

const BYTE_ORDER_MARK_BYTES = 3;

export interface Job extends Workplace {
  id: string;
  input: Input;
  /** The caller's file, where the input came from one. */
  inputPath?: string;
  previewDir: string;
  folders: Record<string, string>;
  redact: Redactor;
  pins?: Pins;
}

/** A plain command: what it prints is its result. */
export async function runCommand(spec: ProcessSpec, job: Job): Promise<Outcome> {
  const { stdout, stderr, failure } = await start(spec, job);
  const [out, err] = [withoutSecrets(stdout, job.redact), withoutSecrets(stderr, job.redact)];
  return {
    output: out.value,
    printed: out.bytes,
    stderr: err.bytes,
    warnings: [
      out.value === undefined && "The output is not UTF-8 text, so it is only in the bundle.",
      out.suspect && secretWarning("The output"),
      err.suspect && secretWarning("stderr.txt"),
    ].filter((warning) => warning !== false),
    failed: failure && failureEnvelope(failure),
  };
}

/** `value` is what the bytes say, as JSON or as text, if they are text. */
function withoutSecrets(bytes: Buffer, redact: Redactor): Redacted & { value?: unknown } {
  if (!isPlainText(bytes)) return redactBytes(bytes, redact);
  const text = textOf(bytes);
  const json = redact.json(text);
  const clean = json ? (json.changed ? jsonText(json.value) : text) : redact.text(text);
  // Text keeps its byte order mark. JSON does not, since many readers refuse one.
  const mark = !json && bytes.toString("utf8", 0, BYTE_ORDER_MARK_BYTES) === "\ufeff" ? "\ufeff" : "";
  return { bytes: Buffer.from(mark + clean), value: json ? json.value : clean, suspect: false };
}

/** A backend that writes its own bundle, and prints where. */
export async function runSubprocess(spec: TemplateSpec, job: Job): Promise<Examined> {
  const { stdout, failure } = await start(spec, job);
  const refuse = (problem: string): never => {
    const fix = `A backend writes a preview-bundle/v1 for ${job.id} and prints {"bundle_dir": "…"}.`;
    throw new Failure("TOOL_OUTPUT_INVALID", `The backend of ${job.id} ${job.redact.text(problem)}`, { hint: fix });
  };
  const printed = textOf(stdout).trim();
  const answer = jsonPrintedBy(stdout);
  if (!isObject(answer) || typeof answer.bundle_dir !== "string") {
    if (failure) throw failure;
    return refuse(`printed no JSON with a bundle_dir, but ${quote(shorten(job.redact.text(printed), 200))}.`);
  }
  const bundle = await examineBundle(resolve(folderOf(spec, job), answer.bundle_dir), job.redact);
  // The bundle of a failed run stays on disk too, so it is redacted before any failure is thrown.
  const warnings = redactBundle(bundle, job.previewDir, job.redact);
  bundle.summary?.warnings.push(...warnings);
  if (failure) throw failure;
  if (bundle.problems.length > 0) refuse(`wrote a bad bundle: ${bundle.problems.slice(0, 5).join("; ")}`);
  if (bundle.manifest?.capability !== job.id) refuse(`wrote a bundle for ${quote(bundle.manifest?.capability ?? "")}.`);
  return bundle;
}

/** All of stdout as JSON, or else its last line. Undefined if neither is. */
export function jsonPrintedBy(stdout: Buffer): unknown {
  const printed = textOf(stdout).trim();
  return parseExact(printed) ?? parseExact(printed.slice(printed.lastIndexOf("\n") + 1));
}

function folderOf(spec: TemplateSpec, job: Job): string {
  return resolvePath(job.root, fill(spec.cwd ?? ".", { ...job.input, ...job.folders }), job.env);
}

export async function start(spec: ProcessSpec, job: Job): Promise<Ran> {
  requireUnchanged(job.id, job.pins);
  if (spec.kind === "script") {
    const script = scriptOf(spec, job.folders);
    const options = { cwd: job.root, timeoutSeconds: spec.timeout_seconds, stdin: JSON.stringify(job.input) };
    return await runProgram([...selfCommand(), "run-script", script], { ...job, ...options, label: basename(script) });
  }
  const cwd = folderOf(spec, job);
  if (!isFolder(cwd)) {
    throw new Failure("ENVIRONMENT_MISSING_TOOL", `${job.id} runs in ${cwd}, which is not a folder.`, {
      hint: "Create it, or correct `cwd`.",
    });
  }
  // The input may hold a secret, so it is written to a file only for a program that asks for one.
  using input = namesIn(JSON.stringify(spec)).includes("input") ? inputFile(job) : undefined;
  const argv = argumentsOf(spec, { ...job.input, ...job.folders, input: input?.path, preview_dir: job.previewDir });
  return await runProgram(argv, { ...job, cwd, timeoutSeconds: spec.timeout_seconds });
}

/** The program gets the caller's own file, unless it has comments or the checks changed the input. Then it gets a copy. */
function inputFile({ input, inputPath }: Job): { path: string } & Disposable {
  const stored = inputPath && statSync(inputPath).isFile() && parseExact(readFileSync(inputPath, "utf8"));
  if (inputPath && stored && canonicalJson(stored) === canonicalJson(input)) {
    return { path: inputPath, [Symbol.dispose]() {} };
  }
  return temporaryFile("input.json", jsonText(input));
}

import { join, resolve } from "node:path";
import { join as shellWords } from "shlex";
import type { CommandContext } from "../../platform/command-context.ts";
import { isObject, keepDigits } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { type FileContent, jsonText, writeFolderAtomic } from "../../platform/files.ts";
import { validate } from "../../platform/validate.ts";
import { type BundleSummary, bundleFiles } from "../../report/bundle.ts";
import { parseJson, readJson } from "../../workspace/json-file.ts";
import { type Envelope, type FailedEnvelope, failureEnvelope, okEnvelope } from "../envelope.ts";
import { runBuiltIn } from "../families/built-in.ts";
import { redactor } from "../redaction/redact.ts";
import { BareBackendSchema, type TemplateSpec } from "../registry/manifest-schema.ts";
import { callCommand, failureIn } from "../registry/own-tool.ts";
import {
  capabilitiesOf,
  findCapability,
  loadRegistry,
  type RegistryFlags,
  requireAllLoaded,
} from "../registry/registry.ts";
import { requireMet } from "../registry/requirements.ts";
import type { Capability, Outcome } from "../tool.ts";
import { type Job, runCommand, runSubprocess } from "./backends.ts";
import { prepareInput } from "./input.ts";
import { authorize, type Permissions } from "./permissions.ts";
import { previewFolder } from "./preview-folder.ts";
import { specProblem } from "./template.ts";

/** Another program's output is in the answer up to this many characters; past it, only in the bundle. */
const MAX_INLINE_OUTPUT = 8192;
const MAX_BYTES_A_CHARACTER = 3;
const MAX_FACTS = 20;
const MAX_FACT_LENGTH = 500;

export type RunAnswer = Envelope<{ bundle_dir: string } & Record<string, unknown>>;

export interface RunRequest {
  root: string;
  input: unknown;
  inputPath?: string;
  previewDir?: string;
  permissions: Permissions;
}

interface RunFlags extends RegistryFlags {
  capability: string;
  input: string;
  previewDir?: string;
  allowExternalWrite?: boolean;
}

export async function runFromFile(flags: RunFlags, context: CommandContext): Promise<RunAnswer> {
  const registry = loadRegistry(flags, context);
  const capability = findCapability(registry, flags.capability);
  return runCapability(capability, await requestOf(flags, registry.root, context), context);
}

export async function runBackend(
  flags: RunFlags & { backendJson: string },
  context: CommandContext,
): Promise<RunAnswer> {
  const spec = parseBackendSpec(flags.backendJson);
  const registry = loadRegistry(flags, context);
  const id = flags.capability;
  // Running another backend under a registered id needs the same permission as that id.
  const registered = capabilitiesOf(registry).find((capability) => capability.id === id);
  if (!registered) requireAllLoaded(registry);
  const request = await requestOf(flags, registry.root, context);
  const input = await authorize(
    registered ?? { id, sideEffect: "local_files", summary: "" },
    request.permissions,
    () => {
      if (isObject(request.input)) return request.input;
      throw new Failure("CONFIG_INVALID", `The input of ${id}: must be a JSON object`, { hint: "Correct the input." });
    },
  );
  return adopt(spec, {
    ...jobBase(request, context),
    id,
    input,
    folders: {},
    redact: redactor({ root: request.root, env: context.env }, input),
  });
}

function parseBackendSpec(text: string): TemplateSpec {
  const refuse = (message: string): never => {
    const example = '{"kind":"subprocess","target":"python3 backend.py {input} {preview_dir}"}';
    throw new Failure("TOOL_SPEC_INVALID", message, { hint: `A spec looks like ${example}.` });
  };
  try {
    const spec = validate(BareBackendSchema, parseJson(text, "--backend-json"), "--backend-json");
    const problem = specProblem(spec, [], []);
    return problem ? refuse(`--backend-json: ${problem}`) : spec;
  } catch (error) {
    if (error instanceof Failure) refuse(error.message);
    throw error;
  }
}

/** On the command line a risk challenge needs no extra consent, since the caller could run `generation confirm` itself. */
async function requestOf(flags: RunFlags, root: string, context: CommandContext): Promise<RunRequest> {
  const permissions = { externalWrite: flags.allowExternalWrite ?? false, riskApproval: true };
  const common = { root, previewDir: flags.previewDir, permissions };
  if (flags.input === "-" && context.readStdin)
    return { ...common, input: parseJson(await context.readStdin(), "stdin", { reviver: keepDigits }) };
  const inputPath = resolve(root, flags.input);
  return { ...common, input: readJson(inputPath, { reviver: keepDigits }), inputPath };
}

function jobBase({ root, inputPath, previewDir }: RunRequest, { env, signal }: CommandContext) {
  return { root, env, signal, inputPath, previewDir: previewFolder(root, previewDir) };
}

export async function runCapability(
  capability: Capability,
  request: RunRequest,
  context: CommandContext,
): Promise<RunAnswer> {
  const { id } = capability;
  if ("command" in capability) {
    const { previewDir } = jobBase(request, context);
    const output = await callCommand(capability, request.input, request.permissions, { ...context, cwd: request.root });
    return bundle(capability, { output, failed: failureIn(output, id) }, request, previewDir);
  }
  const place = { root: request.root, env: context.env, signal: context.signal };
  const input = await authorize(capability, request.permissions, () => prepareInput(capability, request.input, place));
  requireMet(capability, place);
  const { backend, folders, pins } = capability;
  const job = {
    ...jobBase(request, context),
    id,
    input,
    folders,
    pins,
    redact: redactor({ root: request.root, env: context.env }, input),
  };
  context.progress(`Running ${id}`);
  if (backend.kind === "subprocess") return adopt(backend, job);
  const outcome = backend.kind === "builtin" ? await runBuiltIn(job) : await runCommand(backend, job);
  return bundle(capability, outcome, request, job.previewDir);
}

async function adopt(spec: TemplateSpec, job: Job): Promise<RunAnswer> {
  const { folder, manifest, summary } = await runSubprocess(spec, job);
  const failed =
    manifest?.status === "failed"
      ? failureEnvelope(
          new Failure("TOOL_FAILED", `${job.id} failed: ${summary?.headline}`, { hint: `Read the bundle ${folder}.` }),
        )
      : undefined;
  return answerOf(folder, summary as BundleSummary, failed);
}

function bundle(capability: Capability, outcome: Outcome, request: RunRequest, previewDir: string): RunAnswer {
  const { id, name, tool } = capability;
  const { output, printed = jsonText(output), stderr, failed } = outcome;
  const declared = "backend" in capability && capability.backend.kind === "command" && capability.backend.artifact;
  const extension = output === undefined ? "bin" : typeof output === "string" ? "txt" : "json";
  const artifact = `artifacts/${declared || `${name}.${extension}`}`;
  const wrapped = typeof output === "string" && artifact.endsWith(".json");
  const files = new Map<string, FileContent>([[artifact, wrapped ? jsonText({ stdout: output }) : printed]]);
  if (stderr?.length) files.set("stderr.txt", stderr);
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const folder = join(previewDir, tool, `${stamp}_${crypto.randomUUID().slice(0, 8)}_${name}`);
  const summary = {
    headline: failed ? `${id} failed: ${failed.error.message}` : `${id} succeeded`,
    facts: { ...factsOf(output), artifact },
    warnings: outcome.warnings ?? [],
    next_actions: outcome.nextActions ?? [],
  };
  const { input, inputPath } = request;
  const status = failed ? "failed" : "ok";
  writeFolderAtomic(
    folder,
    bundleFiles({ tool, capability: id, status, input, inputPath, summary, files, primary: [artifact] }),
  );
  const inline =
    "command" in capability ||
    (printed.length <= MAX_INLINE_OUTPUT * MAX_BYTES_A_CHARACTER && String(printed).length <= MAX_INLINE_OUTPUT);
  return answerOf(folder, { ...summary, facts: { ...summary.facts, ...(inline && { output }) } }, failed);
}

/** The short values at the top of a JSON result, such as `status` and `allow_preview`. */
function factsOf(output: unknown): Record<string, unknown> {
  const short = (value: unknown): boolean =>
    typeof value === "string" ? value.length <= MAX_FACT_LENGTH : !isObject(value) && !Array.isArray(value);
  const facts = isObject(output) ? Object.entries(output).filter(([, value]) => short(value)) : [];
  return Object.fromEntries(facts.slice(0, MAX_FACTS));
}

function answerOf(folder: string, summary: BundleSummary, failed: FailedEnvelope | undefined): RunAnswer {
  const envelope = okEnvelope(
    { ...summary.facts, bundle_dir: folder },
    {
      artifacts: [{ kind: "preview_bundle", path: folder, role: "output" }],
      warnings: summary.warnings,
      next_actions: [...summary.next_actions, shellWords(["taphound", "inspect", folder, "--json"])],
    },
  );
  return { ...envelope, ...failed };
}

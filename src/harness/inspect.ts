import { createHash } from "node:crypto";
import { createReadStream, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as v from "valibot";
import type { CommandContext } from "../platform/command-context.ts";
import { keepDigits } from "../platform/exact-json.ts";
import { Failure, toFailure } from "../platform/failure.ts";
import { TextSchema } from "../platform/fields.ts";
import { isFolder, isInside, listFiles } from "../platform/files.ts";
import { quote, shorten } from "../platform/text.ts";
import { validate } from "../platform/validate.ts";
import { BUNDLE_PROTOCOL, type BundleSummary, MANIFEST_FILE } from "../report/bundle.ts";
import { readJson } from "../workspace/json-file.ts";
import { resolveProject } from "../workspace/layout.ts";
import { type Envelope, failureEnvelope, okEnvelope } from "./envelope.ts";
import { type Redactor, redactor } from "./redaction/redact.ts";

const SHOWN_PROBLEMS = 5;

const optionalText = v.nullish(v.string());

/** Other tools write bundles too, so keys that we do not know are theirs to add. */
const BundleManifestSchema = v.object({
  protocol_version: v.literal(BUNDLE_PROTOCOL),
  tool: TextSchema,
  capability: TextSchema,
  status: v.picklist(["ok", "failed"]),
  created_at: optionalText,
  source: v.nullish(v.object({ input_path: optionalText, input_fingerprint: optionalText })),
  summary_path: v.optional(TextSchema, "summary.json"),
  summary_sha256: optionalText,
  artifacts: v.array(
    v.object({
      path: TextSchema,
      id: optionalText,
      kind: optionalText,
      role: optionalText,
      label: optionalText,
      sha256: optionalText,
    }),
  ),
  /** A published generation lists its files a second time. */
  files: v.optional(v.array(v.object({ path: TextSchema, sha256: optionalText })), []),
});

const SummarySchema = v.object({
  headline: v.optional(v.string(), ""),
  facts: v.optional(v.record(v.string(), v.unknown()), {}),
  warnings: v.optional(v.array(v.string()), []),
  next_actions: v.optional(v.array(v.string()), []),
});

type BundleManifest = v.InferOutput<typeof BundleManifestSchema>;

export interface Examined {
  folder: string;
  manifest?: BundleManifest;
  summary?: BundleSummary;
  problems: string[];
}

/** Checks every file that the manifest names. What lies outside the bundle is never opened. */
export async function examineBundle(folder: string, redact: Redactor): Promise<Examined> {
  const examined: Examined = { folder, problems: [] };
  const hashes = new Map<string, string>();
  const intact = async (path: string, sha256?: string | null): Promise<boolean> => {
    const problem = await fileProblem(folder, path, sha256, hashes);
    if (problem) examined.problems.push(`${quote(shorten(path, 200))} ${problem}`);
    return !problem;
  };
  const read = <Schema extends v.GenericSchema>(schema: Schema, path: string, clean = (value: unknown) => value) => {
    try {
      return validate(schema, clean(readJson(join(folder, path), { reviver: keepDigits })), path);
    } catch (error) {
      return void examined.problems.push(toFailure(error).message);
    }
  };
  const manifest = (await intact(MANIFEST_FILE)) ? read(BundleManifestSchema, MANIFEST_FILE) : undefined;
  if (!manifest) return examined;
  const summary = (await intact(manifest.summary_path, manifest.summary_sha256))
    ? read(SummarySchema, manifest.summary_path, (value) => redact.json(JSON.stringify(value))?.value)
    : undefined;
  for (const { path, sha256 } of [...manifest.artifacts, ...manifest.files]) await intact(path, sha256);
  return { folder, manifest, summary, problems: [...new Set(examined.problems)] };
}

async function fileProblem(
  folder: string,
  path: string,
  sha256: string | null | undefined,
  hashes: Map<string, string>,
): Promise<string | undefined> {
  if (isAbsolute(path) || !isInside(folder, resolve(folder, path.replaceAll("\\", "/")))) return "leaves the bundle";
  let real: string;
  try {
    real = realpathSync(resolve(folder, path));
  } catch {
    return "is missing";
  }
  if (!isInside(realpathSync(folder), real)) return "is a link that leaves the bundle";
  if (!statSync(real).isFile()) return "is not a file";
  if (!sha256) return undefined;
  if (!hashes.has(real)) hashes.set(real, await hashOf(real));
  return hashes.get(real) === bareHash(sha256) ? undefined : "was altered";
}

export function bareHash(sha256: string): string {
  return sha256.replace(/^sha256:/, "").toLowerCase();
}

/** Streamed, since another tool's artifact can be a video or an APK. */
async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

function unlistedFiles(folder: string, manifest: BundleManifest): string[] {
  const named = [
    MANIFEST_FILE,
    manifest.summary_path,
    ...[...manifest.artifacts, ...manifest.files].map(({ path }) => path),
  ];
  // A generation's format leaves its session's state out of the manifest.
  if (manifest.files.length > 0) named.push("state.json");
  const listed = new Set(named.map((path) => resolve(folder, path)));
  return listFiles(folder).filter((path) => !listed.has(resolve(folder, path)));
}

export type Inspection = Envelope<
  Partial<
    Pick<BundleManifest, "protocol_version" | "tool" | "capability" | "status" | "created_at" | "source" | "artifacts">
  > & {
    bundle_dir: string;
    headline?: string;
    facts?: Record<string, unknown>;
    problems: string[];
  }
>;

export async function inspect(
  flags: { bundle: string; project?: string },
  context: CommandContext,
): Promise<Inspection> {
  const root = resolveProject(context.cwd, flags.project);
  const path = resolve(root, flags.bundle);
  const folder = basename(path) === MANIFEST_FILE ? dirname(path) : path;
  if (!isFolder(folder)) {
    throw new Failure("CONFIG_INVALID", `${folder} is not a folder.`, {
      hint: "Pass the folder that holds manifest.json.",
    });
  }
  const { manifest, summary, problems } = await examineBundle(folder, redactor({ root, env: context.env }));
  const warnings = [...(summary?.warnings ?? [])];
  const unlisted = manifest ? unlistedFiles(folder, manifest) : [];
  if (unlisted.length > 0) warnings.push(`Not in the manifest, so not checked: ${shorten(unlisted.join(", "), 300)}`);
  if (manifest?.artifacts.some(({ sha256 }) => !sha256)) {
    warnings.push("Some artifacts have no sha256, so a change to them cannot be seen.");
  }
  const { protocol_version, tool, capability, status, created_at, source } = manifest ?? {};
  const data = {
    bundle_dir: folder,
    ...{ protocol_version, tool, capability, status, created_at, source },
    headline: summary?.headline,
    facts: summary?.facts,
    artifacts: manifest?.artifacts.map(({ path, kind, role }) => ({ path, kind, role })),
    problems,
  };
  const envelope = okEnvelope(data, {
    artifacts: [{ kind: "preview_bundle", path: folder, role: "input" }],
    warnings,
    next_actions: problems.length > 0 ? [] : summary?.next_actions,
  });
  if (problems.length === 0) return envelope;
  const message = `The bundle ${folder} is not intact: ${problems.slice(0, SHOWN_PROBLEMS).join("; ")}`;
  const hint = "Do not rely on it; run what made it again.";
  return { ...envelope, ...failureEnvelope(new Failure("TOOL_OUTPUT_INVALID", message, { hint })) };
}

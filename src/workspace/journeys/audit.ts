import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { auditDocument, type Document } from "../../journey/audit/documents.ts";
import { type Finding, mayGrow, mayShrink, mustStay } from "../../journey/audit/finding.ts";
import { FlowSchema, JourneySourceSchema, parseExternalFlow } from "../../journey/flows/schema.ts";
import { parseJourney } from "../../journey/schema.ts";
import { listAssets, readAsset } from "../../platform/assets.ts";
import { Failure, orFailure } from "../../platform/failure.ts";
import { portablePath } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Env } from "../../platform/runtime.ts";
import { validate } from "../../platform/validate.ts";
import { type Config, fullActivityName, launchTimeoutOf, parseConfig } from "../config.ts";
import { decodeText, parseJson, readBytes } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";
import { filesSince } from "./git-files.ts";
import { findJourneyFiles } from "./list.ts";

export interface AuditFlags {
  since: string;
  paths?: string[];
  config?: string;
  excludeTag?: string[];
}

export interface Audit {
  commit: string;
  /** How many files there were at that commit to compare with. */
  compared: number;
  findings: (Finding & { file: string })[];
  /** Files that have a new name in the same folder, and are no weaker. */
  renamed: { from: string; to: string }[];
}

/** Compares the Journeys, Flows and config in the working tree with those of a commit. */
export async function auditProject(
  root: string,
  flags: AuditFlags,
  context: { env: Env; signal: AbortSignal },
): Promise<Audit> {
  const inProject = (path: string): string => portablePath(root, resolve(root, path)) || ".";
  const configPath = inProject(flags.config ?? WORKSPACE.config);
  const places = flags.paths?.length
    ? flags.paths.map(inProject)
    : [WORKSPACE.journeys, WORKSPACE.flows, WORKSPACE.sources];
  const isAudited = (path: string): boolean =>
    path === configPath ||
    isBaseline(path) ||
    places.includes(path) ||
    (/\.json$/i.test(path) && !isHidden(path, places));
  const { commit, files } = await filesSince(
    root,
    flags.since,
    [configPath, WORKSPACE.baselines, ...places],
    isAudited,
    context,
  );
  const oldConfig = files.get(configPath);
  files.delete(configPath);
  const oldBaselines = [...files].filter(([path]) => isBaseline(path));
  for (const [path] of oldBaselines) files.delete(path);

  const present = places.map((place) => join(root, place)).filter((place) => existsSync(place));
  if (files.size === 0 && present.length === 0) {
    throw new Failure(
      "CONFIG_INVALID",
      `There is nothing to audit in ${places.join(", ")}, now or at ${flags.since}.`,
      {
        hint: "Check --project, or name the folders that hold the Journeys.",
      },
    );
  }
  // A project's External Flow takes the place of the built-in one of that name.
  for (const builtIn of listAssets("assets/flows")) {
    const own = builtIn.replace("assets/flows", WORKSPACE.flows);
    if (!files.has(own) && existsSync(join(root, own))) files.set(own, readAsset(builtIn));
  }
  const read = (path: string): Uint8Array => readBytes(join(root, path));
  const added = new Map<string, Document>();
  for (const path of findJourneyFiles(present).map(inProject)) {
    const document = !files.has(path) && orFailure(() => parseDocument(read(path), path));
    if (document && !(document instanceof Failure)) added.set(path, document);
  }

  const audit: Audit = { commit, compared: 0, findings: [], renamed: [] };
  const report = (file: string, findings: Finding[]): void => {
    for (const finding of findings) audit.findings.push({ file, ...finding });
  };
  const compare = (was: Document, now: Document): Finding[] => auditDocument(was, now, flags.excludeTag);

  const stepsOf = ({ steps }: Document): string => JSON.stringify(steps);
  const byName = Map.groupBy(added, ([, now]) => now.name);
  const bySteps = Map.groupBy(added, ([, now]) => stepsOf(now));
  const successorOf = (path: string, was: Document): Finding[] => {
    const alike = [...(byName.get(was.name) ?? []), ...(bySteps.get(stepsOf(was)) ?? [])].filter(([other]) =>
      added.has(other),
    );
    const [to, now] = alike.find(([other]) => dirname(other) === dirname(path)) ?? alike[0] ?? [];
    if (!to || !now) return [{ kind: "removed", path: "", message: "the file was removed" }];
    added.delete(to);
    const findings = compare(was, now);
    if (dirname(to) !== dirname(path))
      findings.unshift({ kind: "moved", path: "", message: `it moved to ${to}, where a suite may not look` });
    if (findings.length === 0) audit.renamed.push({ from: path, to });
    return findings;
  };

  for (const [path, bytes] of files) {
    const was = orFailure(() => parseDocument(bytes, path));
    // A file that was no valid Journey at that commit, such as a sidecar, proved nothing.
    if (was instanceof Failure) continue;
    audit.compared++;
    const now = existsSync(join(root, path)) ? orFailure(() => parseDocument(read(path), path)) : undefined;
    report(path, now instanceof Failure ? [invalid(now)] : now ? compare(was, now) : successorOf(path, was));
  }

  for (const [path, bytes] of oldBaselines) {
    audit.compared++;
    report(path, auditBaseline(bytes, join(root, path)));
  }

  const was = oldConfig && orFailure(() => parseConfig(jsonOf(oldConfig, configPath), configPath));
  if (was && !(was instanceof Failure)) {
    audit.compared++;
    const now = orFailure(() => parseConfig(jsonOf(read(configPath), configPath), configPath));
    report(configPath, now instanceof Failure ? [invalid(now)] : auditConfig(was, now));
  }
  return audit;
}

/** `suite` passes over names that start with a dot. */
function isHidden(path: string, places: readonly string[]): boolean {
  return places.every((place) => /(^|\/)\./.test(portablePath(place, path)));
}

function isBaseline(path: string): boolean {
  return path.startsWith(`${WORKSPACE.baselines}/`) && path.endsWith(".png");
}

function auditBaseline(was: Uint8Array, file: string): Finding[] {
  if (!existsSync(file)) return [{ kind: "removed", path: "", message: "the baseline was removed" }];
  // Of a file in Git LFS, git keeps only a few lines that give its hash.
  const [, pointedAt] = /^version \S+\noid sha256:(\w+)/.exec(new TextDecoder().decode(was.subarray(0, 200))) ?? [];
  if ([pointedAt, sha256(was)].includes(sha256(readFileSync(file)))) return [];
  return [{ kind: "changed", path: "", message: "the baseline is another picture" }];
}

function auditConfig(was: Config, now: Config): Finding[] {
  const activityOf = ({ run }: Config): string | undefined =>
    run.activity && fullActivityName(was.run.packageName, run.activity);
  const settleTimeOf = ({ idle }: Config): number => idle.stablePolls * idle.pollIntervalMs;
  return [
    ...mustStay("run.packageName", was.run.packageName, now.run.packageName),
    ...mustStay("run.activity", activityOf(was), activityOf(now)),
    ...mayShrink("run.launchTimeoutMs", launchTimeoutOf(was), launchTimeoutOf(now)),
    ...mayShrink("idle.timeoutMs", was.idle.timeoutMs, now.idle.timeoutMs),
    ...mayGrow("idle.stablePolls × idle.pollIntervalMs", settleTimeOf(was), settleTimeOf(now)),
    ...mustStay("idle.strategy", was.idle.strategy, now.idle.strategy),
  ];
}

function jsonOf(bytes: Uint8Array, path: string): unknown {
  return parseJson(decodeText(bytes, path), path);
}

function parseDocument(bytes: Uint8Array, path: string): Document {
  const value = jsonOf(bytes, path);
  const kind = v.is(v.object({ kind: v.string() }), value) ? value.kind : undefined;
  if (kind === "externalFlow") return parseExternalFlow(value, path);
  if (kind === "flow") return validate(FlowSchema, value, path);
  return kind === "journeySource" ? validate(JourneySourceSchema, value, path) : parseJourney(value, path);
}

function invalid({ message }: Failure): Finding {
  return { kind: "invalid", path: "", message: `it no longer loads: ${message}` };
}

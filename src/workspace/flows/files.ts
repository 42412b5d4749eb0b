import { existsSync } from "node:fs";
import { join } from "node:path";
import { compose, type DocumentFile, type FlowLoader, type Resolution } from "../../journey/flows/compose.ts";
import {
  type ExternalFlow,
  FlowSchema,
  type JourneySource,
  JourneySourceSchema,
  parseExternalFlow,
} from "../../journey/flows/schema.ts";
import { listAssets, readAsset } from "../../platform/assets.ts";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { FlowNameSchema } from "../../platform/fields.ts";
import { listFiles } from "../../platform/files.ts";
import { hasTextHash, textHash } from "../../platform/hash.ts";
import { nearest, quote } from "../../platform/text.ts";
import { validate } from "../../platform/validate.ts";
import { decodeText, parseJson, readBytes } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";

const MAX_FLOW_BYTES = 1024 * 1024;
const EXTERNAL_PREFIX = "external/";
const EXTERNAL_FOLDER = `${WORKSPACE.flows}/external`;
const BUILTIN_FOLDER = "assets/flows/external";

export interface ExternalFlowPlace {
  source: "builtin" | "project";
  /** Relative to the project, or for a built-in to TapHound's own package. */
  path: string;
}

export interface ExternalFlowFile extends ExternalFlowPlace {
  flow: ExternalFlow;
  /** The file's `textHash`. */
  sha256: string;
  /** Whether a hash that was stored earlier is of this file. */
  hasHash(stored: string): boolean;
}

type ReadDocument = DocumentFile<unknown> & { bytes: Uint8Array };

/** A Base Flow with its includes, as one flat Journey. */
export function resolveFlow(root: string, name: string, load: FlowLoader = flowLoader(root)): Resolution {
  return compose(load(name), load);
}

/** A source with its includes, as one flat Journey. `path` starts at the project. */
export function composeSource(root: string, path: string): Resolution {
  return compose(loadSource(root, path), flowLoader(root));
}

export function loadSource(root: string, path: string): DocumentFile<JourneySource> {
  const file = readDocument(root, path, "SOURCE_INVALID");
  return { ...file, document: validate(JourneySourceSchema, file.document, path, "SOURCE_INVALID") };
}

/** Reads each Base Flow once, however often it is asked for. */
export function flowLoader(root: string): FlowLoader {
  const loaded = new Map<string, ReturnType<FlowLoader>>();
  return (name, includedBy) => {
    const known = loaded.get(name);
    if (known) return known;
    validate(FlowNameSchema, name, quote(name), "FLOW_INVALID");
    const path = flowPath(name);
    if (name.startsWith(EXTERNAL_PREFIX) || !existsSync(join(root, path))) {
      const by = includedBy ? `, which ${includedBy} includes` : "";
      throw new Failure("FLOW_NOT_FOUND", `There is no Base Flow ${name}${by}.`, suggest(name, flowNames(root)));
    }
    const file = readDocument(root, path, "FLOW_INVALID");
    const flow = { ...file, document: validate(FlowSchema, file.document, path, "FLOW_INVALID") };
    checkName(flow.document.name, name, path, "FLOW_INVALID");
    loaded.set(name, flow);
    return flow;
  };
}

/** A project's External Flow, or else the built-in of that name. */
export function loadExternalFlow(root: string, name: string): ExternalFlowFile {
  const code = "EXTERNAL_FLOW_INVALID";
  validate(FlowNameSchema, name, quote(name), code);
  const place = externalFlowPlace(root, name);
  if (!place) {
    const message = `There is no External Flow ${name}.`;
    throw new Failure("EXTERNAL_FLOW_NOT_FOUND", message, suggest(name, externalFlowNames(root)));
  }
  const { source, path } = place;
  const file = source === "project" ? readDocument(root, path, code) : documentOf(readAsset(path), path, code);
  const flow = parseExternalFlow(file.document, path);
  checkName(flow.name, name, path, code);
  return { flow, sha256: file.sha256, hasHash: (stored) => hasTextHash(file.bytes, stored), source, path };
}

export function flowPath(name: string): string {
  return `${WORKSPACE.flows}/${name}.json`;
}

export function flowNames(root: string): string[] {
  return namesUnder(join(root, WORKSPACE.flows)).filter((name) => !name.startsWith(EXTERNAL_PREFIX));
}

export function externalFlowNames(root: string): string[] {
  const builtIn = listAssets(BUILTIN_FOLDER).map((path) => path.slice(BUILTIN_FOLDER.length + 1, -".json".length));
  return [...new Set([...builtIn, ...namesUnder(join(root, EXTERNAL_FOLDER))])].sort();
}

export function externalFlowPlace(root: string, name: string): ExternalFlowPlace | undefined {
  const own = `${EXTERNAL_FOLDER}/${name}.json`;
  if (existsSync(join(root, own))) return { source: "project", path: own };
  const builtIn = `${BUILTIN_FOLDER}/${name}.json`;
  return listAssets(BUILTIN_FOLDER).includes(builtIn) ? { source: "builtin", path: builtIn } : undefined;
}

function readDocument(root: string, path: string, code: FailureCode): ReadDocument {
  return documentOf(readBytes(join(root, path), { code, maxBytes: MAX_FLOW_BYTES }), path, code);
}

function documentOf(bytes: Uint8Array, path: string, code: FailureCode): ReadDocument {
  return { path, bytes, sha256: textHash(bytes), document: parseJson(decodeText(bytes, path, code), path, { code }) };
}

function checkName(stated: string, name: string, path: string, code: FailureCode): void {
  if (stated !== name) throw new Failure(code, `${path}: name: is ${quote(stated)}, but its path says ${quote(name)}.`);
}

function suggest(name: string, names: readonly string[]): { hint?: string } {
  const meant = nearest(name, names);
  return meant ? { hint: `Did you mean ${meant}?` } : {};
}

function namesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const paths = listFiles(folder, (entry) => entry.isDirectory() || /^[^.].*\.json$/.test(entry.name));
  return paths.map((path) => path.slice(0, -".json".length)).sort();
}

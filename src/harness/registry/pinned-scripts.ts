/** A server runs only the scripts that it saw at its start, so that a model cannot write one and have it run. */
import type { Buffer } from "node:buffer";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { split } from "shlex";
import { Failure } from "../../platform/failure.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Env } from "../../platform/runtime.ts";
import { fill, namesIn, resolvePath, scriptOf } from "../run/template.ts";
import type { DeclaredCapability } from "../tool.ts";

/** Each file's hash by its path. Null where there was no file, since a new one there could be picked up. */
export type Pins = ReadonlyMap<string, string | null>;

const MODULE = /\.[cm]?[jt]sx?$/i;
const OTHER_SCRIPT = /\.(sh|bash|zsh|py|rb|pl|php|ps1|bat|cmd|kts|groovy)$/i;
const LOCAL_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/g;
const ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"];

/** The script files that a capability names, with the files that those import by a relative path. */
export function pinScripts(capability: DeclaredCapability, place: { root: string; env: Env }): Pins {
  const pins = new Map<string, string | null>();
  const pin = (path: string): void => {
    if (pins.has(path)) return;
    const bytes = bytesAt(path);
    pins.set(path, bytes && sha256(bytes));
    if (!bytes || !MODULE.test(path)) return;
    for (const [, name = ""] of bytes.toString().matchAll(LOCAL_IMPORT)) {
      for (const each of meaningsOf(resolve(dirname(realpathSync(path)), name))) pin(each);
    }
  };
  for (const path of scriptsNamedBy(capability, place)) pin(path);
  return pins;
}

export function requireUnchanged(id: string, pins: Pins = new Map()): void {
  for (const [path, hash] of pins) {
    const bytes = bytesAt(path);
    if ((bytes && sha256(bytes)) === hash) continue;
    throw new Failure("SIDE_EFFECT_NOT_ALLOWED", `${id} was not run: ${path} has changed since the server started.`, {
      hint: "Ask the user to read the change, and to restart the MCP server.",
    });
  }
}

function scriptsNamedBy({ backend, folders }: DeclaredCapability, { root, env }: { root: string; env: Env }): string[] {
  if (backend.kind === "builtin") return [];
  if (backend.kind === "script") return [scriptOf(backend, folders)];
  const isFixed = (word: string): boolean => namesIn(word).every((name) => Object.hasOwn(folders, name));
  const cwd = backend.cwd && isFixed(backend.cwd) ? resolvePath(root, fill(backend.cwd, folders), env) : root;
  const words = [backend.target, ...Object.values(backend.options ?? {})].flatMap((template) => split(template));
  return words.flatMap((word, at) => {
    if (!isFixed(word)) return [];
    const path = fill(word, folders);
    if (at === 0) return /[/\\]/.test(path) ? [resolvePath(root, path, env)] : [];
    return MODULE.test(path) || OTHER_SCRIPT.test(path) ? [resolve(cwd, path)] : [];
  });
}

/** The files that an import of this path may load. TypeScript lets `a.js` stand for `a.ts`. */
function meaningsOf(path: string): string[] {
  const stems = [path.replace(MODULE, ""), resolve(path, "index")];
  return [path, resolve(path, "package.json"), ...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))];
}

function bytesAt(path: string): Buffer | null {
  try {
    return statSync(path).isFile() ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

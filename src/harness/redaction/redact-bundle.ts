import { Buffer, isUtf8 } from "node:buffer";
import { chmodSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside, jsonText, portablePath, writeFileAtomic } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { count, shorten } from "../../platform/text.ts";
import { MANIFEST_FILE } from "../../report/bundle.ts";
import { bareHash, type Examined } from "../inspect.ts";
import type { Redactor } from "./redact.ts";

const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** The manifest's keys that tie it to its files and to the run. */
const BINDING_KEYS = ["path", "summary_path", "capability"];

/** Takes the secrets out of the text files of a backend's own bundle, and keeps its hashes true. Gives warnings. */
export function redactBundle(bundle: Examined, previewDir: string, redact: Redactor): string[] {
  if (!bundle.manifest) return [];
  const folder = realpathSync(bundle.folder);
  const manifestPath = realpathSync(join(folder, MANIFEST_FILE));
  const newHashes = new Map<string, string>();
  const tooLarge: string[] = [];
  for (const path of filesOf({ ...bundle, folder }, realpathSync(previewDir))) {
    if (path === manifestPath) continue;
    if (statSync(path).size > MAX_TEXT_BYTES) {
      tooLarge.push(portablePath(folder, path));
      continue;
    }
    const hashes = rewrite(path, (text) => withoutSecrets(text, path, redact));
    if (hashes) newHashes.set(...hashes);
  }
  rewrite(manifestPath, (text) => renewedManifest(text, newHashes, redact));
  if (tooLarge.length === 0) return [];
  return [
    `${count(tooLarge.length, "file")} over 64 MiB, not searched for secrets: ${shorten(tooLarge.join(", "), 300)}`,
  ];
}

/** A folder outside the preview folder may hold the user's own files, so there only the listed ones are touched. */
function filesOf({ folder, manifest, problems }: Examined, previewDir: string): Set<string> {
  if (folder !== previewDir && isInside(previewDir, folder)) {
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = entries.map((entry) => realpathSync(join(entry.parentPath, entry.name)));
    return new Set(paths.filter((path) => isInside(folder, path)));
  }
  if (!manifest || problems.length > 0) return new Set();
  const listed = [manifest.summary_path, ...[...manifest.artifacts, ...manifest.files].map(({ path }) => path)];
  return new Set(listed.map((path) => realpathSync(join(folder, path))));
}

/** Replaces a text file, and never writes through a hard link. Gives its old and new hash if it changed. */
function rewrite(path: string, change: (text: string) => string): [string, string] | undefined {
  const bytes = readFileSync(path);
  if (bytes.includes(0)) return undefined;
  // Latin-1 gives back every byte as it was, whatever the real encoding.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding).replace(/^\ufeff/, "");
  const changed = change(text);
  if (changed === text) return undefined;
  const content = Buffer.from(changed, encoding);
  const { mode } = statSync(path);
  writeFileAtomic(path, content);
  chmodSync(path, mode);
  return [sha256(bytes), sha256(content)];
}

/** JSON, and each line of JSON Lines, stays JSON. */
function withoutSecrets(text: string, path: string, redact: Redactor): string {
  const clean = (part: string, write: (value: unknown) => string): string => {
    const json = redact.json(part);
    if (!json) return redact.text(part);
    return json.changed ? write(json.value) : part;
  };
  return /\.(jsonl|ndjson)$/i.test(path)
    ? text.replace(/[^\r\n]+/g, (line) => clean(line, JSON.stringify))
    : clean(text, jsonText);
}

/** Only a hash that was true of the old content is renewed, so a file that was altered still shows as altered. */
function renewedManifest(text: string, newHashes: ReadonlyMap<string, string>, redact: Redactor): string {
  let changed = false;
  const manifest = JSON.parse(text, (key, value) => {
    if (BINDING_KEYS.includes(key)) return value;
    const hash = key.endsWith("sha256") && typeof value === "string" && newHashes.get(bareHash(value));
    const renewed = hash ? value.replace(/[0-9a-f]{64}/i, hash) : redact.entry(key, value);
    changed ||= renewed !== value;
    return renewed;
  });
  return changed ? jsonText(manifest) : text;
}

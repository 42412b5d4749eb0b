import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { keepDigits } from "../../platform/exact-json.ts";
import { isInside, jsonText, listFiles, portablePath, writeFileAtomic } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { count, shorten } from "../../platform/text.ts";
import { MANIFEST_FILE } from "../../report/bundle.ts";
import { bareHash, type Examined } from "../inspect.ts";
import type { Redactor } from "./redact.ts";
import { redactBytes, secretWarning } from "./redact-bytes.ts";

const MAX_FILE_MIB = 64;
const MAX_NAMES_LENGTH = 300;

/** The manifest's keys that tie it to its files and to the run. */
const BINDING_KEYS = ["path", "summary_path", "capability", "protocol_version", "status"];

const HASH = /^[0-9a-f]{64}$/;

/** Takes the secrets out of the files of a backend's own bundle, and keeps its hashes true. Gives warnings. */
export function redactBundle(bundle: Examined, previewDir: string, redact: Redactor): string[] {
  if (!existsSync(bundle.folder) || !statSync(bundle.folder).isDirectory()) return [];
  const folder = realpathSync(bundle.folder);
  const manifestPath = bundle.manifest && realpathSync(join(folder, MANIFEST_FILE));
  const newHashes = new Map<string, string>();
  const tooLarge: string[] = [];
  const suspects: string[] = [];
  const rewrite = (path: string, change: (text: string) => string): void => {
    const original = readFileSync(path);
    const { bytes, suspect } = redactBytes(original, redact, change);
    if (suspect) suspects.push(portablePath(folder, path));
    if (bytes === original) return;
    // A new file takes the old one's place, since the old one may be a hard link to a file of the user's.
    writeFileAtomic(path, bytes, statSync(path).mode);
    newHashes.set(sha256(original), sha256(bytes));
  };
  for (const path of filesOf({ ...bundle, folder }, realpathSync(previewDir))) {
    if (statSync(path).size > MAX_FILE_MIB * 1024 * 1024) tooLarge.push(portablePath(folder, path));
    else if (path !== manifestPath) rewrite(path, (text) => withoutSecrets(text, path, redact));
  }
  if (manifestPath) rewrite(manifestPath, (text) => renewedManifest(text, newHashes, redact));
  const listed = (names: string[]): string => shorten(names.join(", "), MAX_NAMES_LENGTH);
  const unsearched = `${count(tooLarge.length, "file")} over ${MAX_FILE_MIB} MiB, not searched for secrets: ${listed(tooLarge)}`;
  return [
    ...(suspects.length > 0 ? [secretWarning(listed(suspects))] : []),
    ...(tooLarge.length > 0 ? [unsearched] : []),
  ];
}

/** A folder outside the preview folder may hold the user's own files, so there only the listed ones are touched. */
function filesOf({ folder, manifest, problems }: Examined, previewDir: string): Set<string> {
  if (folder !== previewDir && isInside(previewDir, folder)) {
    return new Set(
      listFiles(folder, (entry) => entry.isFile() || entry.isDirectory()).map((path) => join(folder, path)),
    );
  }
  if (!manifest || problems.length > 0) return new Set();
  const listed = [manifest.summary_path, ...[...manifest.artifacts, ...manifest.files].map(({ path }) => path)];
  return new Set(listed.map((path) => realpathSync(join(folder, path))));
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
  const manifest = JSON.parse(text, (key, parsed, place?: { source?: string }) => {
    const value = keepDigits(key, parsed, place);
    if (BINDING_KEYS.includes(key)) return value;
    const isHash = key.endsWith("sha256") && typeof value === "string" && HASH.test(bareHash(value));
    const renewed = isHash
      ? value.replace(/[0-9a-f]{64}/i, (old) => newHashes.get(old.toLowerCase()) ?? old)
      : redact.entry(key, value);
    changed ||= renewed !== value;
    return renewed;
  });
  return changed ? jsonText(manifest) : text;
}

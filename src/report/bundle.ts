import { extname } from "node:path";
import { type FileContent, jsonText } from "../platform/files.ts";
import { canonicalHash, sha256 } from "../platform/hash.ts";
import { byText } from "../platform/text.ts";

export const BUNDLE_PROTOCOL = "preview-bundle/v1";
export const MANIFEST_FILE = "manifest.json";
const SUMMARY_FILE = "summary.json";

export interface BundleSummary {
  headline: string;
  facts: Record<string, unknown>;
  warnings: string[];
  next_actions: string[];
}

export interface ListedFile {
  path: string;
  bytes: number;
  sha256: string;
}

export interface Bundle {
  tool: string;
  capability: string;
  status: "ok" | "failed";
  /** Only its fingerprint is written. */
  input: unknown;
  inputPath?: string;
  summary: BundleSummary;
  /** By their paths inside the bundle, with `/`. */
  files: ReadonlyMap<string, FileContent>;
  /** The files that are the result itself; the others are evidence. All of them, by default. */
  primary?: readonly string[];
  /** More fields for the manifest, given every file but the manifest itself, sorted by path. */
  manifestFields?(files: ListedFile[]): Record<string, unknown>;
}

const KINDS: Record<string, string> = {
  ".json": "json",
  ".txt": "text",
  ".png": "image",
  ".jpg": "image",
  ".html": "html",
};

/** The bundle's files with its manifest and summary added, ready for `writeFolderAtomic`. */
export function bundleFiles(bundle: Bundle): Map<string, FileContent> {
  const files = new Map<string, Uint8Array>();
  const encoder = new TextEncoder();
  for (const [path, content] of [...bundle.files, [SUMMARY_FILE, jsonText(bundle.summary)] as const]) {
    files.set(path, typeof content === "string" ? encoder.encode(content) : content);
  }
  const listed = [...files].map(([path, content]) => ({ path, bytes: content.length, sha256: sha256(content) }));
  const manifest = {
    ...bundle.manifestFields?.(listed.toSorted(byText((each) => each.path))),
    protocol_version: BUNDLE_PROTOCOL,
    tool: bundle.tool,
    capability: bundle.capability,
    status: bundle.status,
    created_at: new Date().toISOString(),
    source: { input_path: bundle.inputPath ?? null, input_fingerprint: `sha256:${canonicalHash(bundle.input)}` },
    summary_path: SUMMARY_FILE,
    summary_sha256: listed.find(({ path }) => path === SUMMARY_FILE)?.sha256,
    artifacts: listed
      .filter(({ path }) => path !== SUMMARY_FILE)
      .map(({ path, sha256 }) => ({
        id: path,
        kind: KINDS[extname(path)] ?? "file",
        role: !bundle.primary || bundle.primary.includes(path) ? "primary" : "evidence",
        path,
        label: path.slice(path.lastIndexOf("/") + 1),
        sha256,
      })),
  };
  return new Map<string, FileContent>(files).set(MANIFEST_FILE, jsonText(manifest));
}

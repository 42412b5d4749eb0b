import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errnoOf } from "../../platform/failure.ts";
import { isInside, portablePath } from "../../platform/files.ts";

const MAX_EVIDENCE_BYTES = 1024 * 1024;

const SECRET_PATH = new RegExp(
  [
    String.raw`(^|/)(\.env[^/]*|\.secrets|\.credentials|\.ssh|\.gnupg)(/|$)`,
    String.raw`(^|/)(\.git-credentials|\.netrc|\.npmrc|\.pypirc|id_(dsa|ecdsa|ed25519|rsa))$`,
    String.raw`(^|/)((keystore|local)\.properties|secrets?\.json|(credentials|service-account)(\.[^/]*)?)$`,
    String.raw`\.(der|jks|key|keystore|p12|pk8|pem|pfx|ppk)$`,
  ].join("|"),
  "i",
);

/** Each reason not to read a file: its code in an answer, and its wording. */
export const REFUSALS = {
  secretPath: ["EVIDENCE_SECRET_PATH", "may hold secrets"],
  pathEscape: ["EVIDENCE_PATH_ESCAPE", "leads out of the project"],
  notFile: ["EVIDENCE_NOT_FILE", "is not a file"],
  tooLarge: ["EVIDENCE_TOO_LARGE", "is larger than 1 MiB"],
  unreadable: ["EVIDENCE_UNREADABLE", "cannot be read"],
  notFound: ["EVIDENCE_NOT_FOUND", "does not exist"],
} as const;

export type Refusal = keyof typeof REFUSALS;

const decoder = new TextDecoder();

/** Source files come in any encoding; what is not UTF-8 reads as the replacement character. */
export function sourceText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Reads a project's files by their relative paths, and never a secret one or one that a link leads out to. */
export class ProjectFiles {
  readonly #realRoot: string;
  readonly #folders = new Map<string, string | undefined>();

  constructor(readonly root: string) {
    this.#realRoot = realpathSync(root);
  }

  read(path: string): Uint8Array | Refusal {
    if (SECRET_PATH.test(path)) return "secretPath";
    try {
      const folder = this.#realFolder(dirname(path));
      let real = folder === undefined ? undefined : `${folder}/${basename(path)}`;
      if (real === undefined) return "pathEscape";
      let stat = lstatSync(`${this.#realRoot}/${real}`, { throwIfNoEntry: false });
      if (!stat) return "notFound";
      if (stat.isSymbolicLink()) {
        real = this.#follow(real);
        if (real === undefined) return "pathEscape";
        stat = statSync(`${this.#realRoot}/${real}`);
      }
      if (SECRET_PATH.test(real)) return "secretPath";
      if (!stat.isFile()) return "notFile";
      return stat.size > MAX_EVIDENCE_BYTES ? "tooLarge" : readFileSync(`${this.#realRoot}/${real}`);
    } catch (error) {
      return isMissing(error) ? "notFound" : "unreadable";
    }
  }

  text(path: string): string | undefined {
    const bytes = this.read(path);
    return typeof bytes === "string" ? undefined : sourceText(bytes);
  }

  isFolder(path: string): boolean {
    try {
      return this.#realFolder(path) !== undefined && statSync(join(this.root, path)).isDirectory();
    } catch (error) {
      if (isMissing(error)) return false;
      throw error;
    }
  }

  /** Whether a link leads the path, or what exists of it, out of the project. */
  escapes(path: string): boolean {
    try {
      return this.#follow(path) === undefined;
    } catch (error) {
      if (isMissing(error)) return this.escapes(dirname(path));
      throw error;
    }
  }

  #realFolder(folder: string): string | undefined {
    if (!this.#folders.has(folder)) this.#folders.set(folder, this.#follow(folder));
    return this.#folders.get(folder);
  }

  #follow(path: string): string | undefined {
    const real = realpathSync.native(join(this.#realRoot, path));
    return isInside(this.#realRoot, real) ? portablePath(this.#realRoot, real) || "." : undefined;
  }
}

function isMissing(error: unknown): boolean {
  return errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR";
}

import { readFileSync, statSync } from "node:fs";
import { createScanner, printParseErrorCode, visit } from "jsonc-parser";
import { errnoOf, Failure, type FailureCode } from "../platform/failure.ts";
import { readStart } from "../platform/files.ts";
import { quote, shorten } from "../platform/text.ts";
import { PATH_HINT } from "./missing.ts";

export const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** A pipe or a device has no size to check first, and may have no end. */
const MAX_PIPE_BYTES = 64 * 1024 * 1024;
const MAX_NESTING = 64;

export interface ReadOptions {
  /** The code to fail with; CONFIG_INVALID by default. */
  code?: FailureCode;
  maxBytes?: number;
  maxNesting?: number;
  reviver?: (key: string, value: unknown) => unknown;
}

export function readBytes(
  path: string,
  { code = "CONFIG_INVALID", maxBytes = MAX_FILE_BYTES }: ReadOptions = {},
): Uint8Array {
  try {
    const stat = statSync(path);
    if (stat.isDirectory()) throw new Failure(code, `${path} is a folder, not a file.`);
    if (stat.size > maxBytes) throw new Failure(code, `${path} has ${stat.size} bytes; the limit is ${maxBytes}.`);
    if (stat.isFile()) return readFileSync(path);
    const limit = Math.min(maxBytes, MAX_PIPE_BYTES);
    const bytes = readStart(path, limit + 1);
    if (bytes.length > limit) throw new Failure(code, `${path} is past the limit of ${limit} bytes.`);
    return bytes;
  } catch (error) {
    if (errnoOf(error) !== "ENOENT" && errnoOf(error) !== "ENOTDIR") throw error;
    throw new Failure(code, `${path} does not exist.`, {
      hint: PATH_HINT,
    });
  }
}

/** UTF-8, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array, source: string, code: FailureCode = "CONFIG_INVALID"): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(code, `${source} is not UTF-8 text.`, {
      hint: "Save the file as UTF-8.",
    });
  }
}

export function readText(path: string, options: ReadOptions = {}): string {
  return decodeText(readBytes(path, options), path, options.code);
}

export function readJson(path: string, options: ReadOptions = {}): unknown {
  return parseJson(readText(path, options), path, options);
}

/**
 * Parses JSON that a person or an agent wrote, with comments and trailing commas. A mistake is named by line and
 * column, and a repeated key is one.
 */
export function parseJson(text: string, source: string, options: ReadOptions = {}): unknown {
  const { code = "CONFIG_INVALID", maxNesting = MAX_NESTING } = options;
  const fail = (problem: string, line: number, column: number): never => {
    throw new Failure(code, `${source}:${line + 1}:${column + 1}: ${problem}.`);
  };
  let hasComments = false;
  const keys: Set<string>[] = [];
  const open = (_offset: number, _length: number, line: number, column: number): void => {
    if (keys.push(new Set()) > maxNesting) fail(`nested more than ${maxNesting} deep`, line, column);
  };
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: () => void keys.pop(),
      onArrayEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line, column) {
        if (keys.at(-1)?.has(key)) fail(`the key ${quote(key)} is given twice`, line, column);
        keys.at(-1)?.add(key);
      },
      onComment() {
        hasComments = true;
      },
      onError(error, offset, length, line, column) {
        const problem = printParseErrorCode(error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        const found = length ? quote(shorten(text.slice(offset, offset + length), 20)) : "the end";
        fail(`not valid JSON (${problem} at ${found})`, line, column);
      },
    },
    { allowTrailingComma: true },
  );
  // jsonc-parser's own `parse` would take a key named __proto__ for the object's prototype.
  return JSON.parse(hasComments || /,\s*[\]}]/.test(text) ? plainJson(text) : text, options.reviver);
}

/** Valid text, less its comments and trailing commas. */
function plainJson(text: string): string {
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenLength() > 0; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    if ((token === "]" || token === "}") && tokens.at(-1) === ",") tokens.pop();
    tokens.push(token);
  }
  return tokens.join("");
}

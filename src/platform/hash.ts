import { Buffer } from "node:buffer";
import { sha256 as nobleSha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Natively on Bun, where that needs no module to load; in JavaScript elsewhere. */
export function sha256(data: string | Uint8Array): string {
  if (typeof Bun !== "undefined") return Bun.CryptoHasher.hash("sha256", data, "hex");
  return bytesToHex(nobleSha256(typeof data === "string" ? utf8ToBytes(data) : data));
}

/**
 * The hash of a text file without its byte order mark and with LF line ends. Editors and git change both from one
 * system to the next, and that is no edit.
 */
export function textHash(content: string | Uint8Array): string {
  const bytes = Buffer.from(content);
  if (bytes[0] !== 0xef && !bytes.includes("\r\n")) return sha256(bytes);
  return sha256(Buffer.from(withLineEnds(bytes, "\n").replace(/^\xef\xbb\xbf/, ""), "latin1"));
}

/** Whether `expected` is the file's `textHash`, or what `sha256sum` gives for it with either kind of line end. */
export function hasTextHash(content: Uint8Array, expected: string): boolean {
  if (sha256(content) === expected || textHash(content) === expected) return true;
  return ["\n", "\r\n"].some((end) => sha256(Buffer.from(withLineEnds(content, end), "latin1")) === expected);
}

/** As Latin-1, in which every byte survives, whatever the file's encoding is. */
function withLineEnds(content: Uint8Array, end: string): string {
  return Buffer.from(content).toString("latin1").replace(/\r?\n/g, end);
}

let collator: Intl.Collator | undefined;

/** Compact JSON with keys in `localeCompare` order at every depth, as the file formats prescribe. */
export function canonicalJson(root: unknown): string {
  // One list of parts, since joining at each level would copy a deep tree once for every level.
  const parts: string[] = [];
  const orders = new Map<string, string[]>();
  const inOrder = (keys: string[]): string[] => {
    const shape = JSON.stringify(keys);
    collator ??= new Intl.Collator("en");
    if (!orders.has(shape)) orders.set(shape, keys.sort(collator.compare));
    return orders.get(shape) ?? keys;
  };
  const write = (value: unknown, prefix: string): void => {
    if (value === null || typeof value !== "object") {
      parts.push(prefix, JSON.stringify(value) ?? "null");
    } else if (Array.isArray(value)) {
      parts.push(prefix, "[");
      for (const [at, item] of value.entries()) write(item, at ? "," : "");
      parts.push("]");
    } else {
      const object = value as Record<string, unknown>;
      const keys = inOrder(Object.keys(object).filter((key) => object[key] !== undefined));
      parts.push(prefix, "{");
      for (const [at, key] of keys.entries()) write(object[key], `${at ? "," : ""}${JSON.stringify(key)}:`);
      parts.push("}");
    }
  };
  write(root, "");
  return parts.join("");
}

export function canonicalHash(value: unknown): string {
  return sha256(canonicalJson(value));
}

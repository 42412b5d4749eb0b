import { Buffer, isUtf8 } from "node:buffer";
import type { Redactor } from "./redact.ts";

/** Control characters other than NUL that no text has. Bell, backspace, white space and escape are not among them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const BINARY_CHARACTER = /[\x01-\x06\x0e-\x1a\x1c-\x1f]/;

const SAMPLE_BYTES = 4096;

interface Encoding {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const named = (name: BufferEncoding): Encoding => ({
  decode: (bytes) => bytes.toString(name),
  encode: (text) => Buffer.from(text, name),
});

const UTF16_BIG_ENDIAN: Encoding = {
  decode: (bytes) => Buffer.from(bytes).swap16().toString("utf16le"),
  encode: (text) => Buffer.from(text, "utf16le").swap16(),
};

export interface Redacted {
  /** The very same buffer if nothing was taken out. */
  bytes: Buffer;
  /** It seems to hold a secret still. */
  suspect: boolean;
}

/** Whether the bytes can be shown as they are, as text in an answer. */
export function isPlainText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0) && !BINARY_CHARACTER.test(bytes.toString("latin1"));
}

/**
 * Applies `change` to text in any usual encoding, and keeps that encoding. An image or an archive would be broken by an
 * edit, so it is only searched.
 */
export function redactBytes(bytes: Buffer, redact: Redactor, change = redact.text): Redacted {
  const wide = utf16Of(bytes);
  const hasNul = !wide && bytes.includes(0);
  const utf8 = isUtf8(bytes);
  const binary = hasNul && !utf8 && BINARY_CHARACTER.test(bytes.toString("latin1"));
  // Latin-1 gives back every byte as it was, whatever the real encoding.
  const result = binary ? bytes : rewritten(bytes, wide ?? named(utf8 ? "utf8" : "latin1"), change);
  // Without its NULs, a stretch of UTF-16 inside other bytes reads as text too.
  const rest = hasNul ? result.toString("latin1").replaceAll("\0", "") : "";
  return { bytes: result, suspect: redact.text(rest) !== rest };
}

export function secretWarning(names: string): string {
  return `${names} may hold a secret that could not be taken out without breaking binary data.`;
}

function rewritten(bytes: Buffer, { decode, encode }: Encoding, change: (text: string) => string): Buffer {
  const whole = decode(bytes);
  const mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
  const text = whole.slice(mark.length);
  const changed = change(text);
  return changed === text ? bytes : encode(mark + changed);
}

/** By its byte order mark, or because every second byte of Latin letters is zero. */
function utf16Of(bytes: Buffer): Encoding | undefined {
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zerosAt = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const mostlyZeroAt = (side: number): boolean => zerosAt(side) > sample.length / 4 && zerosAt(1 - side) === 0;
  if (bytes.readUInt16LE() === 0xfeff || mostlyZeroAt(1)) return named("utf16le");
  return bytes.readUInt16BE() === 0xfeff || mostlyZeroAt(0) ? UTF16_BIG_ENDIAN : undefined;
}

import { Buffer } from "node:buffer";
import { normalize } from "../screen/node.ts";
import { viewsOf } from "./unescape.ts";

/** A shorter line or part of a secret would match ordinary text. */
const MIN_PART_LENGTH = 4;
const BASE64_PIECE_LENGTH = 12;

/** The ways in which an app may show or log a value, escapes aside. */
export function spellingsOf(value: string): string[] {
  const lines = value.split(/[\r\n]+/).filter((line) => line.trim().length >= MIN_PART_LENGTH);
  // The value may hold what looks like an escape, and that is undone along with the real ones around it.
  const unescaped = Array.from(viewsOf(value), ({ text }) => text).slice(1);
  const derived = [...unescaped, ...[value, ...unescaped].map((text) => text.replace(/\\$/, ""))];
  const spellings = [
    ...[value, value.toWellFormed(), value.trim(), normalize(value), value.toUpperCase(), ...lines],
    ...derived.filter((text) => text.length >= MIN_PART_LENGTH),
  ];
  return [...new Set(spellings)].filter(Boolean);
}

/**
 * Pieces of the value's base64, of which a word that encodes it holds at least one. The letters depend on how many
 * bytes come before the value, as in `user:password`. They are short because Android breaks base64 into lines.
 */
export function base64PiecesOf(value: string): string[] {
  const bytes = Buffer.from(value);
  if (bytes.length < MIN_PART_LENGTH) return [];
  const pieces = [0, 1, 2].flatMap((before) => {
    const padded = Buffer.concat([Buffer.alloc(before), bytes]);
    // The first and the last letter may hold bits of the neighbouring bytes.
    const [start, end] = [Math.ceil((before * 4) / 3), Math.floor((padded.length * 4) / 3)];
    return [padded.toString("base64"), padded.toString("base64url")].flatMap((letters) => {
      const own = letters.slice(start, end);
      return [...(own.match(new RegExp(`.{${BASE64_PIECE_LENGTH}}`, "g")) ?? []), own.slice(-BASE64_PIECE_LENGTH)];
    });
  });
  return [...new Set(pieces)];
}

const SECRET_PARAMETER = /token|code|key|secret|pass|auth|sig|otp|pin|session|ticket/i;

/** What is secret by itself inside a link or an Authorization header. An app takes these apart, and shows the parts. */
export function tokensIn(value: string): string[] {
  const header = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value.trim())?.slice(1);
  const link = !header && /^[a-z][\w+.-]*:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : undefined;
  return (header ?? (link ? tokensOfLink(link) : [])).filter((token) => token.length >= MIN_PART_LENGTH);
}

function tokensOfLink({ username, password, pathname, search, hash }: URL): string[] {
  const [route = "", hashQuery = hash.slice(1)] = hash.slice(1).split("?");
  const parameters = [...new URLSearchParams(search), ...new URLSearchParams(hashQuery)];
  const segments = [username, ...`${pathname}/${route.includes("=") ? "" : route}`.split("/")];
  return [
    password,
    ...segments.filter(looksRandom),
    ...parameters
      .filter(([name, value]) => SECRET_PARAMETER.test(name) || looksRandom(value))
      .map(([, value]) => value),
  ];
}

/** A plain word, such as `checkout`, is left readable. */
function looksRandom(part: string): boolean {
  return part.length >= 16 || (part.length >= 6 && /\d|[a-z][A-Z]/.test(part));
}

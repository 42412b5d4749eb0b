import { sha256 } from "../../platform/hash.ts";
import { oldSemanticText } from "./old-semantic-text.ts";
import { semanticText } from "./semantic-text.ts";

export function semanticHash(path: string, text: string): string {
  return sha256(semanticText(path, text));
}

/** Whether a stored hash, made by today's rule or by the old one, shows that the file still means the same. */
export function hasSemanticHash(path: string, text: string, stored: string): boolean {
  const kept = semanticText(path, text);
  if (sha256(kept) === stored) return true;
  const old = oldSemanticText(text);
  // The old rule kept the line ends inside strings, and git changes those from one system to the next.
  const matches = [old, old.replaceAll("\r\n", "\n"), old.replace(/\r?\n/g, "\r\n")].some(
    (form) => sha256(form) === stored,
  );
  // Where the old rule took code for a comment, an edit there would not have changed its hash.
  return matches && keepsAllOf(old, kept);
}

function keepsAllOf(whole: string, part: string): boolean {
  let found = 0;
  for (let at = 0; at < whole.length; at++) if (whole[at] === part[found]) found++;
  return found === part.length;
}

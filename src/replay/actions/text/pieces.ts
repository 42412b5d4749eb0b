import { isTypeable } from "../../../device/backends/shell-input.ts";

/** Each piece that is set sends the whole text again, so their number is limited. */
const MAX_PIECES = 24;

export function graphemesOf(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

/** Cuts a text into runs that have keys and runs that have none. With `singly`, each of the latter is one character. */
export function piecesOf(text: string, singly: boolean): string[] {
  const runs = text.match(/[ -~]+|[^ -~]+/g) ?? [];
  const pieces = singly ? runs.flatMap((run) => (isTypeable(run) ? run : graphemesOf(run))) : runs;
  if (pieces.length <= MAX_PIECES) return pieces;
  const from = Number(isTypeable(pieces[0] ?? ""));
  const until = pieces.length - Number(isTypeable(pieces.at(-1) ?? ""));
  return [...pieces.slice(0, from), pieces.slice(from, until).join(""), ...pieces.slice(until)];
}

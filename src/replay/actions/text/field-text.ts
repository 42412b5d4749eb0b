import type { UiNode } from "../../../screen/tree.ts";

const SEPARATOR = /[^\p{L}\p{N}]/u;

export type FieldState = Pick<UiNode, "text" | "selection" | "password">;

/** What stays before and after typed text. Where the cursor is unknown, it is taken to be at the end. */
export function aroundCursor({ text = "", selection }: FieldState): [string, string] {
  if (!selection) return [text, ""];
  return [
    text.slice(0, Math.min(selection.start, selection.end)),
    text.slice(Math.max(selection.start, selection.end)),
  ];
}

/** A dump takes a text that equals the hint for the hint. But a field that did not show its hint when empty never does. */
export function valueAfter(before: UiNode, shown: UiNode): string {
  const showsNoHint = !before.text && !before.hintShowing && before.hint !== undefined;
  return shown.text ?? (shown.hintShowing && showsNoHint ? (shown.hint ?? "") : "");
}

/** Whether a field that was `before` and now shows `shown` has taken `typed` at its cursor, whole and once. */
export function tookText(before: FieldState, typed: string, shown: string): boolean {
  const old = before.text ?? "";
  const ways: [string, string][] = [aroundCursor(before)];
  if (!before.selection && shown !== old) {
    // The cursor was anywhere, or the old text was a hint or was all selected.
    ways.push(["", ""]);
    let same = 0;
    while (same < old.length && old[same] === shown[same]) same++;
    for (let at = same; at >= Math.max(0, same - typed.length); at--) ways.push([old.slice(0, at), old.slice(at)]);
  }
  // Compose reports the text as it is drawn, with its separators, but the cursor's place in the bare value.
  const bare = withoutSeparators(old);
  if (before.selection && !before.password && before.selection.end <= bare.length) {
    ways.push(aroundCursor({ ...before, text: bare }));
  }
  return ways.some(([head, tail]) => {
    if (before.password) return shown.length === head.length + typed.length + tail.length;
    if (shown === head + typed + tail) return true;
    // Old separators may have moved, so one of them must not pass for a typed one.
    return shown !== old && addsOnlySeparators(withoutSeparators(head) + typed + withoutSeparators(tail), shown);
  });
}

function withoutSeparators(text: string): string {
  return [...text].filter((character) => !SEPARATOR.test(character)).join("");
}

/** A field may format what it gets, as in `(555) 010-99`, but must not lose, double or move any of it. */
function addsOnlySeparators(wanted: string, shown: string): boolean {
  // An editable element of a web page turns a space at its end into a no-break space.
  // A field of one line keeps a line feed, and reports it as a space.
  const plain = (text: string): string => text.normalize().replace(/[\u00a0\n]/g, " ");
  const characters = [...plain(wanted)];
  let taken = 0;
  for (const character of plain(shown)) {
    if (character === characters[taken]) taken++;
    else if (!SEPARATOR.test(character) || character === characters[taken - 1]) return false;
  }
  return taken === characters.length;
}

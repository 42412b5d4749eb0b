import type { Rect, UiTree } from "../screen/tree.ts";
import type { Secrets } from "./secrets.ts";

/** A part of a screen that holds words. It is all that has to be kept to find a secret in a picture later. */
export interface WordedArea {
  bounds: Rect;
  kind: "text" | "password" | "keyboard";
  words: string[];
}

export function wordedAreasOf({ windows }: UiTree): WordedArea[] {
  return windows.flatMap(({ kind, bounds, nodes }): WordedArea[] => {
    if (kind === "keyboard") return [{ bounds, kind, words: [] }];
    return nodes.flatMap(({ bounds, password, text, contentDescription, hint }): WordedArea[] => {
      if (password && text) return [{ bounds, kind: "password", words: [] }];
      const words = [text, contentDescription, hint].flatMap((each) => each || []);
      return words.length > 0 ? [{ bounds, kind: "text", words }] : [];
    });
  });
}

/**
 * What to paint black in a picture: each element that shows a secret; a filled password field, which shows its last
 * character for a moment; and with either a secret or such a field, the keyboard, which suggests what was typed.
 */
export function secretAreas(areas: readonly WordedArea[], secrets: Secrets): Rect[] {
  const hidesKeyboard = !secrets.isEmpty || areas.some(({ kind }) => kind === "password");
  return areas
    .filter(({ kind, words }) =>
      kind === "keyboard" ? hidesKeyboard : kind === "password" || words.some((each) => secrets.appearsIn(each)),
    )
    .map(({ bounds }) => bounds);
}

import type { Rect, UiTree } from "../screen/tree.ts";
import { blackOut } from "./black-out.ts";
import type { Secrets } from "./secrets.ts";

/** A part of a screen that holds words. */
interface Area {
  bounds: Rect;
  kind: "text" | "password" | "keyboard";
  words: string[];
}

/** Where the words in a picture are. With it, a password that becomes known later can still be painted out. */
export interface WordMap {
  displayWidth: number;
  areas: Area[];
}

export interface Picture {
  png: Uint8Array;
  /** Of what has not been painted out. */
  words: WordMap;
}

export function wordMapOf({ windows, display }: UiTree): WordMap {
  const areas = windows.flatMap(({ kind, bounds, nodes }): Area[] => {
    if (kind === "keyboard") return [{ bounds, kind, words: [] }];
    return nodes.flatMap(({ bounds, password, text, contentDescription, hint }): Area[] => {
      if (password && text) return [{ bounds, kind: "password", words: [] }];
      const words = [text, contentDescription, hint].flatMap((each) => each || []);
      return words.length > 0 ? [{ bounds, kind: "text", words }] : [];
    });
  });
  return { displayWidth: display.width, areas };
}

/**
 * The part of a map that is to be painted black: each element that shows a secret; a filled password field, which shows
 * its last character for a moment; and, with either a secret or such a field, the keyboard, which suggests what was typed.
 */
export function secretPartOf({ displayWidth, areas }: WordMap, secrets: Secrets): WordMap {
  const hidesKeyboard = !secrets.isEmpty || areas.some(({ kind }) => kind === "password");
  const isSecret = ({ kind, words }: Area): boolean =>
    kind === "keyboard" ? hidesKeyboard : kind === "password" || words.some((each) => secrets.appearsIn(each));
  return { displayWidth, areas: areas.filter(isSecret) };
}

export function secretBounds(map: WordMap, secrets: Secrets): Rect[] {
  return secretPartOf(map, secrets).areas.map(({ bounds }) => bounds);
}

export function maskPicture(picture: Picture, secrets: Secrets): Picture {
  const { displayWidth, areas } = picture.words;
  const hidden = new Set(secretPartOf(picture.words, secrets).areas);
  if (hidden.size === 0) return picture;
  const png = blackOut(
    picture.png,
    Array.from(hidden, ({ bounds }) => bounds),
    displayWidth,
  );
  return { png, words: { displayWidth, areas: areas.filter((area) => !hidden.has(area)) } };
}

import type { Rect, UiTree } from "../screen/tree.ts";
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

/** `others` are further reads of the same screen, since a picture is taken between two of them. */
export function wordMapOf(tree: UiTree, ...others: UiTree[]): WordMap {
  const windows = [tree, ...others].flatMap(({ windows }) => windows);
  const areas = windows.flatMap(({ kind, bounds, nodes }): Area[] => {
    if (kind === "keyboard") return [{ bounds, kind, words: [] }];
    return nodes.flatMap(({ bounds, password, text, contentDescription, hint }): Area[] => {
      if (password && text) return [{ bounds, kind: "password", words: [] }];
      const words = [text, contentDescription, hint].flatMap((each) => each || []);
      return words.length > 0 ? [{ bounds, kind: "text", words }] : [];
    });
  });
  return { displayWidth: tree.display.width, areas };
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

export async function maskPicture(png: Uint8Array, map: WordMap, secrets: Secrets): Promise<Uint8Array> {
  const bounds = secretBounds(map, secrets);
  if (bounds.length === 0) return png;
  // Loading zlib takes time that most runs need not spend.
  const { blackOut } = await import("./black-out.ts");
  return blackOut(png, bounds, map.displayWidth);
}

import { areaOf, formatRect, uncovered, wholeOf } from "../screen/rect.ts";
import type { Rect, UiTree } from "../screen/tree.ts";
import { blackOut } from "./black-out.ts";
import { spelledByBoxes } from "./boxes.ts";
import type { Secrets } from "./secrets.ts";

/** A window that takes up less of the display than this, with the keyboard, has something else behind it. */
const WHOLE_PAGE = 0.75;

/** A part of a screen that holds words, or may. */
export interface Area {
  bounds: Rect;
  /** `unread` is what no read shows, such as the page behind a dialog. */
  kind: "text" | "field" | "password" | "keyboard" | "unread";
  words: string[];
  /** It was not at this place all the while that the picture was taken, so paint would not be sure to cover it. */
  moved?: true;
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

/** With `readPart`, all else is behind a dialog. Without it, the sizes of the windows tell. */
export function wordMapOf(tree: UiTree, readPart: Rect | undefined = floatingWindow(tree)): WordMap {
  const { windows, display } = tree;
  const areas = windows.flatMap(({ kind, bounds, nodes }): Area[] => {
    if (kind === "keyboard") return [{ bounds, kind, words: [] }];
    const spelled = spelledByBoxes(nodes);
    return nodes.flatMap((node): Area[] => {
      const { bounds, password, editable, text, contentDescription, hint } = node;
      if (password && text) return [{ bounds, kind: "password", words: [] }];
      // The ellipsis lets a secret that is only partly typed be found too.
      const typed = editable && text ? (spelled.get(node) ?? `${text}…`) : undefined;
      const words = [text, contentDescription, hint, typed].flatMap((each) => each || []);
      return editable || words.length > 0 ? [{ bounds, kind: editable ? "field" : "text", words }] : [];
    });
  });
  const unread = readPart ? uncovered(wholeOf(display), [readPart]) : [];
  areas.push(...unread.map((bounds): Area => ({ bounds, kind: "unread", words: [] })));
  return { displayWidth: display.width, areas };
}

/** Android does not list what lies behind a modal window. So if the largest one is small, the rest cannot be read. */
export function floatingWindow({ windows, display }: UiTree): Rect | undefined {
  const [largest] = windows
    .filter(({ kind }) => kind !== "keyboard")
    .sort((a, b) => areaOf(b.bounds) - areaOf(a.bounds));
  const keyboard = windows.find(({ kind }) => kind === "keyboard");
  const share =
    largest && (areaOf(largest.bounds) + (keyboard ? areaOf(keyboard.bounds) : 0)) / areaOf(wholeOf(display));
  return share !== undefined && share < WHOLE_PAGE ? largest?.bounds : undefined;
}

/** One map for a picture that was taken while these were read. A keyboard only slides within the place where it stops. */
export function mergeMaps(maps: readonly WordMap[]): WordMap {
  const displayWidth = maps[0]?.displayWidth ?? 0;
  const places = maps.map(({ areas }) => new Set(areas.map(({ bounds }) => formatRect(bounds))));
  const turned = maps.some((map) => map.displayWidth !== displayWidth);
  const areas = new Map<string, Area>();
  for (const area of maps.flatMap((map) => map.areas)) {
    const place = formatRect(area.bounds);
    const stays =
      !turned && (area.kind === "keyboard" || area.kind === "unread" || places.every((each) => each.has(place)));
    areas.set(JSON.stringify([place, area.kind, area.words]), stays ? area : { ...area, moved: true });
  }
  return { displayWidth, areas: [...areas.values()] };
}

/**
 * The part of a map that is to be painted black: each element that shows a secret; a filled password field, which shows
 * its last character for a moment; and, with either a secret or such a field, the keyboard, which suggests what was typed,
 * and whatever could not be read.
 */
export function secretPartOf({ displayWidth, areas }: WordMap, secrets: Secrets): WordMap {
  const hidesUnknown = !secrets.isEmpty || areas.some(({ kind }) => kind === "password");
  const isSecret = ({ kind, words }: Area): boolean =>
    kind === "keyboard" || kind === "unread"
      ? hidesUnknown
      : kind === "password" || words.some((each) => secrets.appearsIn(each));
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

import { DPI_OF_ONE_DP } from "../device/parse/windows.ts";
import type { ExpectationOf } from "../journey/expectation-schema.ts";
import { findAll } from "../screen/locate.ts";
import { wholeOf, widthOf } from "../screen/rect.ts";
import { focusedFields, type Screen } from "../screen/screen.ts";
import { isDisplayBar } from "../screen/system-windows.ts";
import type { Rect } from "../screen/tree.ts";
import { secretPartOf, type WordMap, wordMapOf } from "../secrets/picture.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { Cursor } from "./compare.ts";
import { BLACK, crop, LEFT_OUT, type Pixels, paint } from "./pixels.ts";

/** Android's cursors are 2 dp wide, and may fall across a pixel's edge. */
const CURSOR_DP = 3;

/** The part of a screenshot that is compared. */
export interface Subject {
  pixels: Pixels;
  cursor: Cursor | undefined;
  /** For a secret that becomes known later in the run. */
  words: WordMap;
}

export interface Shot {
  /** It is painted on. */
  image: Pixels;
  /** Read just before it and just after. An element that changed in between, such as a clock, may be in either place. */
  screens: readonly [Screen, Screen];
  /** The element to compare, if not the whole display. */
  area: Rect | undefined;
  dpi: number;
}

export function subjectOf(
  { image, screens, area, dpi }: Shot,
  { ignore = [] }: ExpectationOf<"screenshot">,
  secrets: Secrets,
): Subject {
  const [, after] = screens;
  const frame = area ?? wholeOf(after.tree.display);
  // A device whose display size is overridden may take its screenshots at the panel's own.
  const scale = image.width / after.tree.display.width;
  const pixels = crop(image, scaled(frame, scale));
  const inFrame = (rect: Rect): Rect => scaled(relativeTo(frame, rect), scale);

  const places = screens.map((screen) => placesOn(screen, secrets));
  // What a keyboard suggests is not the app's doing, but that it is up is. So it is painted over, and not left out.
  paint(pixels, places.flatMap(({ keyboards }) => keyboards).map(inFrame), BLACK);
  const ignored = screens.flatMap((screen) => ignore.flatMap((locator) => findAll(screen, locator)));
  const leftOut = [...places.flatMap(({ hidden }) => hidden), ...ignored.map(({ bounds }) => bounds)];
  paint(pixels, leftOut.map(inFrame), LEFT_OUT);

  const [field] = focusedFields(after);
  const areas = places
    .flatMap(({ shown }) => shown)
    .map((each) => ({ ...each, bounds: relativeTo(frame, each.bounds) }));
  return {
    pixels,
    cursor: field && { field: inFrame(field.bounds), maxWidth: Math.ceil((CURSOR_DP * dpi * scale) / DPI_OF_ONE_DP) },
    words: { displayWidth: widthOf(frame), areas },
  };
}

function placesOn({ tree }: Screen, secrets: Secrets): { keyboards: Rect[]; hidden: Rect[]; shown: WordMap["areas"] } {
  const map = wordMapOf(tree);
  const texts = map.areas.filter(({ kind }) => kind !== "keyboard");
  const secret = new Set(secretPartOf({ ...map, areas: texts }, secrets).areas);
  const bars = tree.windows.filter((window) => isDisplayBar(tree, window));
  return {
    keyboards: map.areas.filter(({ kind }) => kind === "keyboard").map(({ bounds }) => bounds),
    hidden: [...bars, ...secret].map(({ bounds }) => bounds),
    shown: texts.filter((text) => !secret.has(text)),
  };
}

function relativeTo(frame: Rect, { left, top, right, bottom }: Rect): Rect {
  return { left: left - frame.left, top: top - frame.top, right: right - frame.left, bottom: bottom - frame.top };
}

function scaled({ left, top, right, bottom }: Rect, by: number): Rect {
  const [down, up] = [(edge: number) => Math.floor(edge * by), (edge: number) => Math.ceil(edge * by)];
  return { left: down(left), top: down(top), right: up(right), bottom: up(bottom) };
}

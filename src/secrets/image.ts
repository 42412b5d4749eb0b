import { decode, encode } from "jpeg-js";
import { isEmpty } from "../screen/rect.ts";
import type { Rect } from "../screen/tree.ts";
import { maskAgain } from "./evidence.ts";
import { secretPartOf, type WordMap } from "./picture.ts";
import type { Secrets } from "./secrets.ts";

const JPEG_QUALITY = 70;
/** JPEG spreads a letter's edges over its block of pixels, so whole blocks are painted. */
const BLOCK = 8;

/** A PNG, a JPEG or a video with its secrets painted out. It is empty where paint would not be sure to cover them. */
export function maskImage(image: Uint8Array, words: WordMap, secrets: Secrets): Uint8Array {
  const hidden = secretPartOf(words, secrets).areas;
  if (hidden.some(({ moved }) => moved)) return new Uint8Array();
  if (image[0] !== 0xff) return maskAgain({ png: image, words }, secrets).png;
  const areas = hidden.map(({ bounds }) => bounds).filter((bounds) => !isEmpty(bounds));
  try {
    return areas.length > 0 ? blackOutJpeg(image, areas, words.displayWidth) : image;
  } catch {
    // The device's JPEG cannot be decoded.
    return new Uint8Array();
  }
}

function blackOutJpeg(jpeg: Uint8Array, areas: readonly Rect[], displayWidth: number): Uint8Array {
  const { width, height, data } = decode(jpeg, { useTArray: true });
  const scale = width / displayWidth;
  const down = (edge: number): number => Math.max(0, Math.floor((edge * scale) / BLOCK) * BLOCK);
  const up = (edge: number, limit: number): number => Math.min(limit, Math.ceil((edge * scale) / BLOCK) * BLOCK);
  for (const { left, top, right, bottom } of areas) {
    for (let y = down(top); y < up(bottom, height); y++) {
      data.fill(0, (y * width + down(left)) * 4, (y * width + up(right, width)) * 4);
    }
  }
  return encode({ width, height, data }, JPEG_QUALITY).data;
}

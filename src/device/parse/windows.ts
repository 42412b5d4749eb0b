import type { Rect } from "../../screen/tree.ts";

export interface WindowRecord {
  id: string;
  title: string;
  packageName?: string;
  /** `INPUT_METHOD`, `BASE_APPLICATION`…; a number on API 26. */
  type?: string;
  visible: boolean;
  touchable: boolean;
  focusable: boolean;
  /** Where it takes touches: the touchable region where it sets one, else its frame. */
  bounds?: Rect;
  /** The parts of `bounds` that take touches, where there are several. */
  region?: Rect[];
}

const NOT_FOCUSABLE = 0x8;
const NOT_TOUCHABLE = 0x10;

/** Input goes to display 0. A foldable's cover screen or a cast has windows and a focus of its own. */
const OTHER_DISPLAY = /\bmDisplayId=[1-9]/;

/** Reads `dumpsys window windows`: the windows of the main display, topmost first. */
export function parseWindows(text: string): WindowRecord[] {
  return text
    .split(/^\s*Window #\d+ /m)
    .slice(1)
    .filter((block) => !OTHER_DISPLAY.test(/mDisplayId=\d+/.exec(block)?.[0] ?? ""))
    .map((block) => {
      const [, id = "", title = ""] = /^Window\{(\w+) u\d+ (.*)\}:/.exec(block) ?? [];
      // Flags are hex after a `#` up to API 27, and then words, but bare hex on some phones.
      const flags = Number.parseInt(/\bfl=#?([\da-f]+)\b/.exec(block)?.[1] ?? "0", 16);
      return {
        id,
        title,
        packageName: /\bpackage=([\w.]+)/.exec(block)?.[1],
        type: /\bty=(\w+)/.exec(block)?.[1],
        visible: block.includes("isReadyForDisplay()=true") && !block.includes("isVisible=false"),
        touchable: !(flags & NOT_TOUCHABLE) && !/\bNOT_TOUCHABLE\b/.test(block),
        focusable: !(flags & NOT_FOCUSABLE) && !/\bNOT_FOCUSABLE\b/.test(block),
        ...touchableArea(block),
      };
    });
}

function touchableArea(block: string): Pick<WindowRecord, "bounds" | "region"> {
  const place =
    /touchable region=SkRegion\((.*)\)/.exec(block) ?? /\b(?:mFrame|frame)=(\[[-\d,]+\]\[[-\d,]+\])/.exec(block);
  const numbers = (place?.[1]?.match(/-?\d+/g) ?? []).map(Number);
  if (numbers.length < 4) return {};
  const edge = (offset: number): number[] => numbers.filter((_, at) => at % 4 === offset);
  const bounds = {
    left: Math.min(...edge(0)),
    top: Math.min(...edge(1)),
    right: Math.max(...edge(2)),
    bottom: Math.max(...edge(3)),
  };
  const region = edge(0).map((left, at) => {
    const [top = 0, right = 0, bottom = 0] = numbers.slice(4 * at + 1, 4 * at + 4);
    return { left, top, right, bottom };
  });
  return region.length > 1 ? { bounds, region } : { bounds };
}

/** The title of the main display's focused window. Each display prints its own line, some of them `null`. */
export function parseFocus(text: string): string | undefined {
  const main = text.split(/(?=Display: mDisplayId=)/).filter((section) => !OTHER_DISPLAY.test(section));
  return /mCurrentFocus=Window\{\w+ u\d+ (.*)\}/.exec(main.join(""))?.[1];
}

/** Whose "not responding" or "has stopped" dialog a window's title names. */
export function parseErrorDialog(title: string): { kind: "anr" | "crash"; process: string } | undefined {
  const [, kind, process] = /^Application (Not Responding|Error): (\S+)/.exec(title) ?? [];
  return process ? { kind: kind === "Error" ? "crash" : "anr", process } : undefined;
}

/** Reads `wm size`, in the natural orientation. An override comes last, and wins. */
export function parseDisplaySize(text: string): { width: number; height: number } | undefined {
  const size = [...text.matchAll(/size: (\d+)x(\d+)/g)].at(-1);
  return size && { width: Number(size[1]), height: Number(size[2]) };
}

export const DPI_OF_ONE_DP = 160;

/** Reads `wm density`. An override comes last, and wins. */
export function parseDensity(text: string): number | undefined {
  return Number(text.match(/(?<=density: )\d+/g)?.at(-1)) || undefined;
}

/** Reads `dumpsys gfxinfo PKG`. */
export function parseFrameCount(text: string): number | undefined {
  const frames = /Total frames rendered: (\d+)/.exec(text)?.[1];
  return frames === undefined ? undefined : Number(frames);
}

import type { BackendDescriptor, BackendId } from "../../platform/backends.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { parseTree } from "../../screen/parse-tree.ts";
import type { Point, UiTree } from "../../screen/tree.ts";

/** One finger: down at `from`, then to `to` over `durationMs`. */
export interface Stroke {
  from: Point;
  to: Point;
  durationMs: number;
  /** `fling` lifts at speed; `scroll` ends without a glide; `drag` begins with a long press. */
  style: "fling" | "scroll" | "drag";
}

/** Android pairs two taps that are this far apart. */
export const DOUBLE_TAP_MS = { least: 40, most: 300 };

export const INPUT_REFUSED_HINT = 'Some phones allow input only with "USB debugging (Security settings)" switched on.';

/** Each call acts at most once: after a failure the action may have landed, so nobody sends it again. */
export interface Input {
  tap(point: Point): Promise<void>;
  /** False if the taps may have been too close or too far apart for Android to pair them. */
  doubleTap(point: Point): Promise<boolean>;
  press(point: Point, durationMs: number): Promise<void>;
  stroke(stroke: Stroke): Promise<void>;
  key(code: number): Promise<void>;
  /** Replaces the text of the field at a point with any Unicode. It taps the field first, and may get no further. */
  replaceText?(point: Point, text: string): Promise<"replaced" | "tapped" | "untouched">;
}

export interface UiBackend {
  descriptor: BackendDescriptor;
  /** How long the screen had been quiet, by the backend's own wait, when a read was taken. */
  quietMs: number;
  /** Whether an empty field's hint can always be told from a value. */
  tellsHints: boolean;
  input: Input;
  /** One look. UI_SNAPSHOT_FAILED means that looking again may work. */
  read(timeoutMs: number): Promise<UiTree>;
  close(): Promise<void>;
}

export function describeBackend(id: BackendId, api: number, settings: object = {}): BackendDescriptor {
  return {
    id,
    adapterVersion: `${id}-v1`,
    engineVersion: `android-api-${api}`,
    configSha256: canonicalHash({ id, ...settings }),
  };
}

/** A parser that gives the very same tree again while the bytes do not change. */
export function rememberingParser(): typeof parseTree {
  let last: { xml: string; width?: number; tree: UiTree } | undefined;
  return (xml, display) => {
    if (last?.xml !== xml || last.width !== display?.width)
      last = { xml, width: display?.width, tree: parseTree(xml, display) };
    return last.tree;
  };
}

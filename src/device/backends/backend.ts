import { canonicalHash } from "../../platform/hash.ts";
import { parseTree } from "../../screen/parse-tree.ts";
import type { Point, UiNode, UiTree } from "../../screen/tree.ts";
import type { Change } from "../changes/change.ts";
import type { DeviceConnection } from "../connection.ts";
import type { ScreenSource, WatchedApp } from "../screen/source.ts";
import type { BackendDescriptor, BackendId } from "./index.ts";

/** One finger: down at `from`, then to `to` over `durationMs`. */
export interface Stroke {
  from: Point;
  to: Point;
  durationMs: number;
  /** `fling` lifts at speed; `scroll` ends without a glide; `drag` begins with a long press. */
  style: "fling" | "scroll" | "drag";
}

/** Two fingers, which go down together and move at the same time. */
export interface Pinch {
  from: [Point, Point];
  to: [Point, Point];
  durationMs: number;
}

/** A drag begins with a hold of this long. Android, Flutter and React Native want at most 500 ms by default. */
export const DRAG_HOLD_MS = 640;

/** Android pairs two taps that are this far apart. */
export const DOUBLE_TAP_MS = { least: 40, most: 300 };

export const INPUT_REFUSED_HINT = 'Some phones allow input only with "USB debugging (Security settings)" switched on.';

export const TRY_RESIDENT =
  "Try `--backend resident`, which installs a helper that other programs can reach while it runs.";

/** The backend found that a touch would miss, and sent nothing. The message says why. */
export class TouchWithheld extends Error {}

export const AUTOMATION_TAKEN =
  "Stop other UI automation on the device (Appium, Maestro, an instrumented test): Android allows one at a time.";

/** Each call acts at most once: after a failure the action may have landed, so nobody sends it again. */
export interface Input {
  tap(point: Point): Promise<void>;
  /** False if the taps may have been too close or too far apart for Android to pair them. */
  doubleTap(point: Point): Promise<boolean>;
  press(point: Point, durationMs: number): Promise<void>;
  stroke(stroke: Stroke): Promise<void>;
  /** Android's `input` command has only one finger. */
  pinch?(pinch: Pinch): Promise<void>;
  /** This input, whose touches first check on the device that `node` is still as in `tree`, or throw TouchWithheld. */
  aimedAt?(node: UiNode, tree: UiTree): Input;
  key(code: number): Promise<void>;
  /** Presses each key in turn. */
  keys(codes: readonly number[]): Promise<void>;
  /** Presses the keys that spell printable ASCII, as `input text` does. Callers send a long text in parts. */
  type(text: string): Promise<void>;
  /** Replaces all the text of the focused field with any Unicode, with no key event. False if the field declined. */
  replaceText?(text: string, point: Point | undefined): Promise<boolean>;
  /** `replaceText` finds the field at `point` and taps it there, so that point must be uncovered. */
  tapsToReplace?: boolean;
}

/** A small JPEG of the screen. It was taken at some time between `from` and `until`. */
export interface SmallPicture {
  jpeg: Uint8Array;
  from: number;
  until: number;
  /** Windows were still sliding, so they need not be where the tree has them. */
  inTransition: boolean;
}

export interface UiBackend {
  descriptor: BackendDescriptor;
  /** How long the backend itself waits for the screen to settle before each read. */
  quietMs: number;
  /** The least time between two reads, for a backend whose every read starts a process on the device. */
  readEveryMs?: number;
  /** Whether an empty field's hint can always be told from a value. */
  tellsHints: boolean;
  /** Its samples have `toasts`. */
  hearsToasts?: true;
  input: Input;
  /** One look. UI_SNAPSHOT_FAILED means that looking again may work. */
  read(timeoutMs: number): Promise<UiTree>;
  /** A backend that is told when the screen changes brings its own source of samples. Any other is polled. */
  source?(app: WatchedApp | undefined): ScreenSource;
  /** A PNG. Undefined if the backend got none, and then `screencap` is tried. */
  screenshot?(): Promise<Uint8Array | undefined>;
  /** Only where one holds up neither reads nor input. It never fails, and is undefined if there was none to be had. */
  smallPicture?(): Promise<SmallPicture | undefined>;
  close(): Promise<void>;
}

/** The part of the project's config that backends read. */
export interface BackendConfig {
  ui?: { appiumUrl?: string };
}

export interface BackendOptions {
  config: BackendConfig | undefined;
  mayInstall: boolean;
  /** Stay running after `close`, for a generation session's next command. */
  keepWarm: boolean;
}

/** The default export of a backend's file. */
export interface Backend {
  /** Fails with UI_BACKEND_UNAVAILABLE if it cannot start. It deals with its own `leftover` first. */
  open(connection: DeviceConnection, options: BackendOptions): Promise<UiBackend>;
  /** What it notes in the journal while it runs, so that a later command can clean up. */
  leftover?: Change;
  /** For `doctor`: a program outside the device that it needs. */
  needs?: {
    name: string;
    version(config: BackendConfig | undefined, signal: AbortSignal): Promise<string | undefined>;
  };
  /** For `doctor`: fails as `open` would, but installs nothing and changes no setting. It may give a remark. */
  check?(connection: DeviceConnection): Promise<string | undefined>;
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

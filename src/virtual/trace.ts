import type { Bug, Fault } from "./options.ts";

export type WindowKind = "app" | "dialog" | "popup" | "keyboard" | "system";

/** What lay under a finger. */
export interface Touched {
  x: number;
  y: number;
  /** The short id of the view that took the touch; absent when it has none, or nothing took it. */
  id?: string | undefined;
  /** Its text or description, or else its first child's. */
  label?: string | undefined;
  window?: WindowKind | undefined;
  activity: string;
  /** The view was sliding or gliding, or the screen had yet to redraw. */
  moving: boolean;
}

/** What really happened on a device. */
export type Happening =
  /** `via: "fill"` is the tap that the helper makes before it sets a field's text. */
  | ({ kind: "tap"; handled: boolean; via: "touch" | "fill" } & Touched)
  /** `scale` is how many times as far apart the two fingers ended as they began. */
  | ({ kind: "pinch"; scale: number } & Touched)
  | ({ kind: "longPress"; handled: boolean; durationMs: number } & Touched)
  | ({
      kind: "swipe";
      toX: number;
      toY: number;
      durationMs: number;
      flung: boolean;
    } & Touched)
  | ({
      kind: "drag";
      toX: number;
      toY: number;
      droppedOn?: string | undefined;
    } & Touched)
  /** `field` and `value` (the field's content afterwards) are absent when nothing had focus. */
  | {
      kind: "text";
      text: string;
      via: "keys" | "fill" | "ime";
      field?: string | undefined;
      value?: string | undefined;
    }
  /** `systemDialog` is the one that had the focus. */
  | { kind: "key"; keyCode: number; activity: string; systemDialog?: "warning" | "autofill" }
  | {
      kind: "launch";
      activity: string;
      state: "COLD" | "WARM" | "HOT";
      pid: number;
      action?: string | undefined;
      type?: string | undefined;
      url?: string | undefined;
      extras: Extras;
    }
  | { kind: "screen"; activity: string }
  /** `labels` holds the short id, text and description of each visible view of the active window. */
  | {
      kind: "read";
      via: "driver" | "helper" | "uiautomator" | "appium";
      activity: string;
      labels: readonly string[];
    }
  | { kind: "screenshot" | "smallScreenshot" }
  | { kind: "toast"; packageName: string; text: string }
  /** Gboard's "Try out your stylus" came up. */
  | { kind: "tutorial" }
  | {
      kind: "crash";
      packageName: string;
      cause: "java" | "native" | "silent" | "anr";
    }
  /** Android killed the process that it was starting. */
  | { kind: "lostStart"; packageName: string }
  | { kind: "stop" | "clear" | "install" | "uninstall"; packageName: string }
  | {
      kind: "permission";
      packageName: string;
      permission: string;
      granted: boolean;
    }
  | {
      kind: "forward";
      change: "added" | "removed";
      local: string;
      remote: string;
    }
  | { kind: "setting"; name: string; value: string | undefined }
  /** `command` is a session command, or `started` or `ended`. */
  | { kind: "helper"; command: string }
  /** `op` is a request, or `started`, `ended` or `touch lost in a transition`. */
  | { kind: "driver"; op: string }
  | { kind: "appium"; request: string }
  /** A stream that an adb client opened, and a program that the shell ran. */
  | { kind: "service"; service: string }
  | { kind: "command"; argv: string[] }
  | { kind: "fault"; name: Fault }
  | { kind: "bug"; name: Bug }
  | { kind: "unknown"; what: string };

export type Extras = Record<string, { type: "string" | "boolean" | "int" | "long" | "float"; value: string }>;

/** `at` is the host's clock, in milliseconds since the epoch. */
export type TraceEvent = Happening & { at: number };

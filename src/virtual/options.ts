export const PROFILES = ["instant", "emulator", "slow", "remote"] as const;
export type Profile = (typeof PROFILES)[number];

/** Faults that need a running app or a read under way, so they wait for the first touch by default. */
export const TOUCH_FAULTS = [
  "crash",
  "native-crash",
  "process-death",
  "restart",
  "anr",
  "hang",
  "stale-dump",
  "null-root",
  "half-dump",
  "helper-death",
  "slow-command",
  "save-password",
  "heads-up",
  "incoming-call",
  "driver-death",
  "driver-hang",
  "logcat-ends",
] as const;

/** How an app starts, and how devices differ in what they log, allow and show. */
export const LAUNCH_FAULTS = [
  "slow-first-frame",
  "busy-start",
  "no-first-frame",
  "slow-process-start",
  "lost-start",
  "debug-launcher",
  "launcher-alias",
  "other-user-only",
  "logging-off",
  "logs-restricted",
  "vendor-restricted",
  "helper-install-prompt",
  "two-displays",
  "no-settings",
  "two-pane-settings",
] as const;

export const FAULTS = [
  ...TOUCH_FAULTS,
  ...LAUNCH_FAULTS,
  "offline",
  "unplugged",
  "unauthorized",
  "adb-hang",
  "device-hang",
  "screen-off",
  "locked",
  "foreign-crash",
  "foreign-anr",
  "old-crash",
  "old-log",
  "wrong-clock",
  "log-flood",
  "dying-dumps",
  "helper-install-refused",
  "helper-newer",
  "driver-broken",
  "driver-misreads",
  "push-refused",
  "vendor-noise",
  "automation-held",
  "settings-refused",
  "night-mode-locked",
  "slow-nav",
  "late-redraw",
  "unseen-slide",
  "cutout",
  "rating-prompt",
  "old-target-warning",
  "page-size-warning",
  "second-display",
  "vendor-prompt",
  "one-time-prompt",
  "app-missing",
  "slow-keyboard",
  "stylus-tutorial",
] as const;
export type Fault = (typeof FAULTS)[number];
/** A fault, or a fault that strikes at the Nth touch. */
export type FaultPlan = Fault | `${Fault}:${number}`;

export const BUGS = [
  "dead-button",
  "wrong-text",
  "crash-on-add",
  "late-crash",
  "wrong-screen",
  "missing-log",
  "error-log",
  "no-results",
  "ignored-delete",
  "forgetful-cart",
  "rejected-login",
  "garbled-price",
  "wrong-colour",
  "ignored-extras",
  "broken-link",
  "ignored-permission",
  "dead-keys",
  "dead-gestures",
  "dead-options",
  "wrong-toast",
  "broken-sign-in",
  "ignored-rotation",
  "drifting-row",
  "vanishing-row",
] as const;
/** The bugs of the second app, Postcard. */
const POSTCARD_BUGS = ["ignored-state", "lost-state"] as const;
export type Bug = (typeof POSTCARD_BUGS)[number] | (typeof BUGS)[number];

export interface DeviceOptions {
  serial?: string | undefined;
  /** 26 to 36; 34 by default. */
  api?: number | undefined;
  phone?: boolean | undefined;
  /** `instant` by default. */
  profile?: Profile | undefined;
  /** With a seed, every latency varies repeatably; without one, none does. */
  seed?: number | undefined;
  faults?: readonly FaultPlan[] | undefined;
  bugs?: readonly Bug[] | undefined;
  /** Makes Home a large screen: this many more labels, under this many more levels. */
  filler?: { nodes?: number; depth?: number } | undefined;
  /** Listed only after `adb connect SERIAL`. */
  needsConnect?: boolean | undefined;
}

import type { Backend } from "./backend.ts";

type Loading = Promise<{ default: Backend }>;

interface Row {
  /** Whether a read holds every window on the screen, and not only the active one. */
  readsEveryWindow: boolean;
  /** Every command needs the names for its flags, so a backend's code is loaded only when it is wanted. */
  load(): Loading;
}

/** Every way to read the screen. */
export const BACKENDS = {
  driver: { readsEveryWindow: true, load: (): Loading => import("./driver/backend.ts") },
  resident: { readsEveryWindow: true, load: (): Loading => import("./resident/backend.ts") },
  "system-uiautomator": { readsEveryWindow: false, load: (): Loading => import("./uiautomator.ts") },
  "appium-uiautomator2": { readsEveryWindow: false, load: (): Loading => import("./appium.ts") },
} satisfies Record<string, Row>;

export type BackendId = keyof typeof BACKENDS;

export const BACKEND_IDS = Object.keys(BACKENDS) as BackendId[];

export const AUTO_BACKEND: BackendId = "driver";

/** What `auto` takes when the driver will not do. It needs nothing on the device. */
export const FALLBACK_BACKEND: BackendId = "system-uiautomator";

/** What a user may ask for. `android-cli`, from the original TapHound's configs, reads as `auto`. */
export const BACKEND_CHOICES = ["auto", ...BACKEND_IDS, "android-cli"] as const;

export type BackendChoice = (typeof BACKEND_CHOICES)[number];

export function isAuto(choice: BackendChoice): choice is "auto" | "android-cli" {
  return choice === "auto" || choice === "android-cli";
}

/** Names one exact way of reading the screen. A generation session is bound to it. */
export interface BackendDescriptor {
  id: BackendId;
  adapterVersion: string;
  engineVersion: string;
  configSha256: string;
}

import { STAGED_FILE } from "./app-files.ts";
import { APP_LOCALE } from "./app-locale.ts";
import type { Change } from "./change.ts";
import { DARK_MODE } from "./dark-mode.ts";
import { FONT_SCALE } from "./font-scale.ts";
import { LOCATION } from "./location.ts";
import { NETWORK } from "./network.ts";
import { PERMISSIONS } from "./permissions.ts";
import { ROTATION } from "./rotation.ts";
import { SHARED_FILES } from "./shared-files.ts";

/** Every kind of change that a Journey can make to a device. A backend names what it leaves behind by itself. */
export const CHANGES: readonly Change[] = [
  ROTATION,
  DARK_MODE,
  FONT_SCALE,
  APP_LOCALE,
  LOCATION,
  PERMISSIONS,
  SHARED_FILES,
  STAGED_FILE,
  NETWORK,
];

import type { Commands } from "../call.ts";
import { APP_COMMANDS } from "./app.ts";
import { CHECK_COMMANDS } from "./checks.ts";
import { DEVICE_COMMANDS } from "./device.ts";
import { KEY_COMMANDS } from "./keys.ts";
import { TOUCH_COMMANDS } from "./touch.ts";

/** The commands that hold no other commands and no script. */
export const COMMANDS: Commands = {
  ...APP_COMMANDS,
  ...CHECK_COMMANDS,
  ...DEVICE_COMMANDS,
  ...KEY_COMMANDS,
  ...TOUCH_COMMANDS,
};

import type { Change } from "./change.ts";
import { ROTATION } from "./rotation.ts";

/** Every kind of change that a step can make to a device. A backend names what it leaves behind by itself. */
export const CHANGES: readonly Change[] = [ROTATION];

import { press } from "./press-key.ts";
import type { Runner } from "./runner.ts";

export const back: Runner<"back"> = (run) => press(run, "back");

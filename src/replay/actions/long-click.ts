import type { Runner } from "./runner.ts";
import { touchElement } from "./touch/tap.ts";

export const longClick: Runner<"longClick"> = (run) =>
  touchElement(run, run.step, (input, point) => input.press(point, run.step.durationMs), { holds: true });

import type { Runner } from "./runner.ts";
import { touchElement } from "./touch/tap.ts";

export const click: Runner<"click"> = (run) => touchElement(run, run.step, (input, point) => input.tap(point));

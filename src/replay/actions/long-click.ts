import { readyTarget } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { afterSlide } from "./touch/after-slide.ts";
import { touchElement } from "./touch/tap.ts";

export const longClick: Runner<"longClick"> = (run) =>
  touchElement(
    run,
    run.step,
    (input, point) => input.press(point, run.step.durationMs),
    () => afterSlide(run, () => readyTarget(run, run.step.locator)),
  );

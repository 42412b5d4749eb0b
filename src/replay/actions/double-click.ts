import { DOUBLE_TAP_MS } from "../../device/backends/backend.ts";
import { Failure } from "../../platform/failure.ts";
import type { Runner } from "./runner.ts";
import { touchElement } from "./touch/tap.ts";

export const doubleClick: Runner<"doubleClick"> = (run) =>
  touchElement(run, run.step, async (input, point) => {
    if (await input.doubleTap(point)) return;
    const { least, most } = DOUBLE_TAP_MS;
    const message = `The two taps may not have been ${least} to ${most} ms apart, as a double tap must be.`;
    run.doubt(
      new Failure("INPUT_UNAVAILABLE", message, { hint: "Use `--backend driver`, on a machine that is less busy." }),
    );
  });

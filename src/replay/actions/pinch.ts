import { Failure } from "../../platform/failure.ts";
import { type PinchPath, pinchPath } from "../../screen/pinch-path.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import { covered, readyWindow } from "../rules/ready.ts";
import { maySlide } from "../rules/slide.ts";
import { readyPastKeyboard, readyTarget } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { afterSlide } from "./touch/after-slide.ts";

type FreePath = Extract<PinchPath, { point: unknown }>;

export const pinch: Runner<"pinch"> = async (run) => {
  const { locator, scale, durationMs } = run.step;
  const { input, descriptor } = await run.app.device.ui;
  if (!input.pinch) {
    throw new Failure("INPUT_UNAVAILABLE", `The ${descriptor.id} backend has one finger, so it cannot pinch.`);
  }
  const pathOn = (screen: Screen, node?: UiNode): PinchPath => pinchPath(screen, node, scale);
  const target = locator && (await afterSlide(run, () => readyTarget(run, locator, pathOn)));
  const seen =
    target?.seen ??
    (await readyPastKeyboard(run, (seen) => {
      const path = pathOn(seen.latest.screen);
      return maySlide(seen) ?? ("point" in path ? readyWindow(seen) : covered("the app's window", path));
    }));
  const { from, to } = pathOn(seen.latest.screen, target?.node) as FreePath;
  run.report.touch = { bounds: target?.node.bounds, points: to };
  await run.act(seen, async (input) => input.pinch?.({ from, to, durationMs }), target?.node);
};

import { pointOnDisplay } from "../../screen/aim.ts";
import type { Screen } from "../../screen/screen.ts";
import { type SwipePath, swipePath } from "../../screen/swipe-path.ts";
import type { Point, UiNode } from "../../screen/tree.ts";
import { readyWindow } from "../rules/ready.ts";
import { maySlide } from "../rules/slide.ts";
import { ready, readyTarget } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { afterSlide } from "./touch/after-slide.ts";
import { stroke } from "./touch/stroke.ts";

export const swipe: Runner<"swipe"> = async (run) => {
  const { locator, direction = "up", from, to, toEdge, distancePercent: share, durationMs } = run.step;
  const pathOn = (screen: Screen, node?: UiNode): SwipePath => swipePath(screen, node, { direction, share, toEdge });
  const target = locator && (await afterSlide(run, () => readyTarget(run, locator, pathOn)));
  const seen = target?.seen ?? (await ready(run, (seen) => maySlide(seen) ?? readyWindow(seen)));
  const { screen } = seen.latest;
  const onDisplay = (shares: Point): Point => pointOnDisplay(screen, shares);
  const path = from && to ? { point: onDisplay(from), to: onDisplay(to) } : pathOn(screen, target?.node);
  await stroke(run, seen, path, { durationMs, style: "fling", bounds: target?.node.bounds, node: target?.node });
};

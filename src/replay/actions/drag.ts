import { NotYet } from "../rules/not-yet.ts";
import { targetIn } from "../rules/ready.ts";
import { maySlide } from "../rules/slide.ts";
import { ready, readyTarget } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { stroke } from "./touch/stroke.ts";

export const drag: Runner<"drag"> = async (run) => {
  const { locator, to, durationMs } = run.step;
  await readyTarget(run, locator);
  const { start, end } = await ready(run, (seen) => {
    const start = maySlide(seen) ?? targetIn(seen, locator);
    if (start instanceof NotYet) return start;
    const end = targetIn(seen, to);
    return end instanceof NotYet ? end : { start, end };
  });
  const path = { point: start.point, to: end.point, doubt: end.doubt };
  await stroke(run, start.seen, path, { durationMs, style: "drag", bounds: start.node.bounds, node: start.node });
};

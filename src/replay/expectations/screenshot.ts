import { element } from "./element.ts";
import type { ExpectationRunner } from "./runner.ts";

/** A sample shows only whether the element is there. The pixels are compared once the step has ended, by step/compare-screenshots.ts. */
export const screenshot: ExpectationRunner<"screenshot"> = ({ locator }, app) => ({
  problem: locator ? element({ type: "element", locator }, app).problem : () => undefined,
});

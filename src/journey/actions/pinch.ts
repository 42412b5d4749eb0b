import * as v from "valibot";
import { nodesAt } from "../../screen/aim.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { pinchPath } from "../../screen/pinch-path.ts";
import { defineAction } from "./definition.ts";
import { gestureMs } from "./gesture-keys.ts";

const ScaleSchema = v.pipe(
  v.number(),
  v.check(
    (scale) => scale >= 0.1 && scale <= 10 && scale !== 1,
    "must be from 0.1 to 10: above 1 zooms in, and below 1 zooms out",
  ),
);

export const pinch = defineAction({
  summary: "zoom with two fingers",
  entries: { locator: v.optional(LocatorSchema), scale: ScaleSchema, durationMs: gestureMs(500) },
  describe: ({ locator, scale }) => `by ${scale}${locator ? ` on ${describeLocator(locator)}` : ""}`,
  locators: { locator: "press" },
  policy: "allow",
  alsoCountsAs: () => "click",
  // A control that has no use for a second finger takes the first one's lift as a click.
  mayPress({ locator, scale }, screen) {
    const located = screen && locator && locate(screen, locator);
    if (!screen || (located && located.status !== "found")) return [undefined];
    const path = pinchPath(screen, located?.node, scale);
    return "point" in path ? path.from.flatMap((point) => nodesAt(screen, point)) : [undefined];
  },
  ask: async (questions) => ({
    locator: await questions.container("Pinch what?"),
    scale: (await questions.select("Zoom which way?", ["in", "out"])) === "in" ? 2 : 0.5,
  }),
});

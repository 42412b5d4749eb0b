import * as v from "valibot";
import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { holds } from "../../screen/rect.ts";
import { defineAction } from "./definition.ts";
import { askDirection, DirectionSchema, PointSchema, STROKE_ENTRIES } from "./gesture-keys.ts";

/** A swipe over less than this share of the screen may be taken for a tap. */
const TAP_SHARE = 0.05;

export const swipe = defineAction({
  summary: "swipe once",
  entries: {
    locator: v.optional(LocatorSchema),
    direction: v.optional(DirectionSchema),
    toEdge: v.optional(v.boolean()),
    from: v.optional(PointSchema),
    to: v.optional(PointSchema),
    ...STROKE_ENTRIES,
  },
  rule({ locator, direction, toEdge, from, to }) {
    if (toEdge && !locator) return "toEdge needs a locator";
    const byPoints = from && to && !direction && !locator;
    const byDirection = direction && !from && !to;
    return byPoints || byDirection
      ? undefined
      : "a swipe takes a direction (with or without a locator), or from and to";
  },
  describe({ locator, direction, from, to }) {
    if (from && to) return `from ${from.x},${from.y} to ${to.x},${to.y}`;
    return locator ? `${direction} on ${describeLocator(locator)}` : direction;
  },
  locators: { locator: "swipe" },
  policy: "allow",
  mayPress({ locator, from, to, distancePercent }, screen) {
    const share = from && to ? Math.hypot(from.x - to.x, from.y - to.y) : distancePercent;
    if (locator || share >= TAP_SHARE) return [];
    if (!screen) return [undefined];
    const { width, height } = screen.tree.display;
    const point = { x: (from?.x ?? 0.5) * width, y: (from?.y ?? 0.5) * height };
    return screen.nodes.filter((node) => node.clickable && holds(node.bounds, point));
  },
  ask: async (questions) => ({
    locator: await questions.container("Swipe what?"),
    direction: await askDirection(questions),
  }),
});

import * as v from "valibot";
import { type Aim, aimAt, nodesAt, pointOnDisplay } from "../../screen/aim.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { type Locator, LocatorSchema } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import { mayGo, mustStay } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import type { Behaviour } from "./definition.ts";
import { PointSchema } from "./gesture-keys.ts";

/** The keys that a click, a long click and a double click share. */
export const TAP_ENTRIES = {
  locator: v.optional(LocatorSchema),
  /** In shares of the element, or with no locator, of the display. */
  at: v.optional(PointSchema),
  /** Touch an element that says it is disabled. */
  force: v.optional(v.boolean()),
};

export interface Tap extends Aim {
  locator?: Locator;
  fallback?: { label: string };
}

export const TAP_BEHAVIOUR = {
  rule({ locator, at, force, fallback }) {
    if (!locator && !at) return "needs a locator, or at for a point of the display";
    if (force && !locator) return "force needs a locator";
    return at && fallback ? "takes at or fallback, not both" : undefined;
  },
  describe: ({ locator, at, force }) =>
    [locator && describeLocator(locator), at && `at ${at.x},${at.y}`, force && "by force"].filter(Boolean).join(" "),
  mayPress: (step, screen) => (step.at || step.force ? pressedBy(step, screen) : []),
  audit: {
    // A first locator turns shares of the display into shares of an element.
    locator: (path, was, now) => (was ? auditLocator(path, was, now, "narrower") : mustStay(path, was, now)),
    force: mayGo,
    fallback: mayGo,
  },
} satisfies Partial<Behaviour<Tap>>;

/** What lies under the finger. Where the tree shows nothing there, as on a canvas, that is unknown. */
function pressedBy(step: Tap, screen: Screen | undefined): (UiNode | undefined)[] {
  if (!screen) return [undefined];
  const located = step.locator && locate(screen, step.locator);
  const reach = located?.status === "found" ? aimAt(screen, located.node, step) : undefined;
  const point = located ? reach && "point" in reach && reach.point : step.at && pointOnDisplay(screen, step.at);
  const nodes = point ? nodesAt(screen, point) : [];
  return nodes.length > 0 ? nodes : [undefined];
}

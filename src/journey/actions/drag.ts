import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { defineAction } from "./definition.ts";
import { gestureMs } from "./gesture-keys.ts";

export const drag = defineAction({
  summary: "drag one element onto another",
  entries: { locator: LocatorSchema, to: LocatorSchema, durationMs: gestureMs(600) },
  describe: ({ locator, to }) => `${describeLocator(locator)} to ${describeLocator(to)}`,
  locators: { locator: "press", to: "press" },
  policy: "allow",
  alsoCountsAs: () => "click",
  ask: async (questions) => ({
    locator: await questions.element("Drag which element?"),
    to: await questions.element("Onto which element?"),
  }),
});

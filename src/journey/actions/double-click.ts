import { LocatorSchema } from "../../screen/locator-schema.ts";
import { defineAction } from "./definition.ts";

export const doubleClick = defineAction({
  summary: "tap an element twice",
  entries: { locator: LocatorSchema },
  locators: { locator: "press" },
  policy: "allow",
  alsoCountsAs: () => "click",
  ask: async (questions) => ({ locator: await questions.element("Which element?") }),
});

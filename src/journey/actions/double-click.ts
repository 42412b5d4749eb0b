import { defineAction } from "./definition.ts";
import { TAP_BEHAVIOUR, TAP_ENTRIES } from "./tap-keys.ts";

export const doubleClick = defineAction({
  summary: "tap an element twice",
  entries: TAP_ENTRIES,
  ...TAP_BEHAVIOUR,
  locators: { locator: "press" },
  policy: "allow",
  alsoCountsAs: () => "click",
  ask: async (questions) => ({ locator: await questions.element("Which element?") }),
});

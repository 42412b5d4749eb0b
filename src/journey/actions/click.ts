import { defineAction } from "./definition.ts";
import { FALLBACK_ENTRIES } from "./gesture-keys.ts";
import { TAP_BEHAVIOUR, TAP_ENTRIES } from "./tap-keys.ts";

export const click = defineAction({
  summary: "tap an element",
  entries: TAP_ENTRIES,
  journeyEntries: FALLBACK_ENTRIES,
  ...TAP_BEHAVIOUR,
  locators: { locator: "click" },
  policy: "allow",
  ask: async (questions) => ({ locator: await questions.element("Which element?", "clickable") }),
});

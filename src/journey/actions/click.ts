import { LocatorSchema } from "../../screen/locator-schema.ts";
import { mayGo } from "../audit/finding.ts";
import { defineAction } from "./definition.ts";
import { FALLBACK_ENTRIES } from "./gesture-keys.ts";

export const click = defineAction({
  summary: "tap an element",
  entries: { locator: LocatorSchema },
  journeyEntries: FALLBACK_ENTRIES,
  locators: { locator: "click" },
  policy: "allow",
  audit: { fallback: mayGo },
  ask: async (questions) => ({ locator: await questions.element("Which element?", "clickable") }),
});

import { LocatorSchema } from "../../screen/locator-schema.ts";
import { mayGo } from "../audit/finding.ts";
import { defineAction } from "./definition.ts";
import { FALLBACK_ENTRIES, gestureMs } from "./gesture-keys.ts";

export const longClick = defineAction({
  summary: "press and hold an element",
  entries: { locator: LocatorSchema, durationMs: gestureMs(800) },
  journeyEntries: FALLBACK_ENTRIES,
  locators: { locator: "press" },
  policy: "allow",
  audit: { fallback: mayGo },
  ask: async (questions) => ({ locator: await questions.element("Which element?") }),
});

import { defineAction } from "./definition.ts";
import { FALLBACK_ENTRIES, gestureMs } from "./gesture-keys.ts";
import { TAP_BEHAVIOUR, TAP_ENTRIES } from "./tap-keys.ts";

export const longClick = defineAction({
  summary: "press and hold an element",
  entries: { ...TAP_ENTRIES, durationMs: gestureMs(800) },
  journeyEntries: FALLBACK_ENTRIES,
  ...TAP_BEHAVIOUR,
  locators: { locator: "press" },
  policy: "allow",
  ask: async (questions) => ({ locator: await questions.element("Which element?") }),
});

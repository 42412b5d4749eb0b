import * as v from "valibot";
import { LAUNCH_TEXTS, START_ENTRIES, URL_OR_INTENT } from "../launch-schema.ts";
import { defineAction } from "./definition.ts";

export const relaunch = defineAction({
  summary: "restart the app",
  entries: { ...START_ENTRIES, keepRunning: v.optional(v.boolean()) },
  rule: ({ keepRunning, clearState, url, intent }) => {
    if (keepRunning && clearState) return "clearState stops the app, so it excludes keepRunning";
    return url && intent ? URL_OR_INTENT : undefined;
  },
  describe: ({ clearState }) => (clearState ? "with cleared data" : undefined),
  texts: LAUNCH_TEXTS,
  policy: "allow",
  countsAs: ({ clearState, url, intent }) => [
    ...(clearState ? (["clearState"] as const) : []),
    ...(url || intent ? (["openLink"] as const) : []),
  ],
  bringsAppBack: true,
  needsNoTarget: true,
  seconds: 2,
  ask: async (questions) => ((await questions.confirm("Wipe the app's data too?")) ? { clearState: true } : {}),
});

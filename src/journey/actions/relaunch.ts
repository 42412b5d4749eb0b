import * as v from "valibot";
import { LAUNCH_TEXTS, LaunchSchema } from "../launch-schema.ts";
import { defineAction } from "./definition.ts";

export const relaunch = defineAction({
  summary: "restart the app",
  entries: { ...LaunchSchema.entries, keepRunning: v.optional(v.boolean()) },
  rule: ({ keepRunning, clearState }) =>
    keepRunning && clearState ? "clearState stops the app, so it excludes keepRunning" : undefined,
  describe: ({ clearState }) => (clearState ? "with cleared data" : undefined),
  texts: LAUNCH_TEXTS,
  policy: "allow",
  countsAs: ({ clearState, url }) => [
    ...(clearState ? (["clearState"] as const) : []),
    ...(url ? (["openLink"] as const) : []),
  ],
  bringsAppBack: true,
  needsNoTarget: true,
  seconds: 2,
  ask: async (questions) => ((await questions.confirm("Wipe the app's data too?")) ? { clearState: true } : {}),
});

import * as v from "valibot";
import { isShared } from "../device-schema.ts";
import { START_ENTRIES, START_TEXTS, URL_OR_INTENT } from "../launch-schema.ts";
import { defineAction } from "./definition.ts";

export const relaunch = defineAction({
  summary: "restart the app",
  entries: { ...START_ENTRIES, keepRunning: v.optional(v.boolean()) },
  rule: ({ keepRunning, clearState, url, intent, files }) => {
    if (keepRunning && clearState) return "clearState stops the app, so it excludes keepRunning";
    if (keepRunning && files) return "files need a stopped app, so they exclude keepRunning; use setDevice";
    return url && intent ? URL_OR_INTENT : undefined;
  },
  describe: ({ clearState }) => (clearState ? "with cleared data" : undefined),
  texts: START_TEXTS,
  policy: "allow",
  countsAs: ({ clearState, url, intent, files = [] }) => [
    ...(clearState || !files.every(isShared) ? (["clearState"] as const) : []),
    ...(url || intent ? (["openLink"] as const) : []),
  ],
  bringsAppBack: true,
  needsNoTarget: true,
  seconds: 2,
  ask: async (questions) => ((await questions.confirm("Wipe the app's data too?")) ? { clearState: true } : {}),
});

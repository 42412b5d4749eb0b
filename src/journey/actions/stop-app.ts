import * as v from "valibot";
import { defineAction } from "./definition.ts";

export const stopApp = defineAction({
  summary: "stop the app, and leave it stopped",
  entries: { clearState: v.optional(v.boolean()) },
  describe: ({ clearState }) => (clearState ? "and clear its data" : undefined),
  policy: "allow",
  countsAs: ({ clearState }) => (clearState ? ["clearState"] : []),
  leavesApp: () => true,
  runsAnywhere: true,
  needsNoTarget: true,
  seconds: 2,
});

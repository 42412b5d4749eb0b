import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineAction } from "./definition.ts";

export const openApp = defineAction({
  summary: "open the other app that the step's `app` names",
  entries: { url: v.optional(TextSchema) },
  describe: ({ url }) => url,
  texts: { url: "text" },
  policy: "confirm",
  runsAnywhere: true,
  needsNoTarget: true,
  seconds: 2,
});

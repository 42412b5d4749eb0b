import { TextSchema } from "../../platform/fields.ts";
import { defineAction } from "./definition.ts";

export const openLink = defineAction({
  summary: "open a deep link",
  entries: { url: TextSchema },
  describe: ({ url }) => url,
  texts: { url: "text" },
  policy: "confirm",
  bringsAppBack: true,
  ask: async (questions) => ({ url: await questions.text("Which link?") }),
});

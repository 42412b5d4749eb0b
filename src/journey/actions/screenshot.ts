import { TextSchema } from "../../platform/fields.ts";
import { quote } from "../../platform/text.ts";
import { defineAction } from "./definition.ts";

export const screenshot = defineAction({
  summary: "save a picture in the report",
  entries: { name: TextSchema },
  describe: ({ name }) => quote(name),
  texts: { name: "text" },
  policy: "allow",
  onlyLooks: true,
  audit: { name: () => [] },
  ask: async (questions) => ({ name: await questions.text("Under which name?") }),
});

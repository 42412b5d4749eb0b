import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { defineAction } from "./definition.ts";

export const inputText = defineAction({
  summary: "type into a field",
  entries: { text: TextSchema, locator: v.optional(LocatorSchema) },
  locators: { locator: "field" },
  texts: { text: "typed" },
  policy: "allow",
  async ask(questions) {
    const locator = await questions.element("Which field?", "field");
    return { locator, text: await questions.textFor(locator) };
  },
});

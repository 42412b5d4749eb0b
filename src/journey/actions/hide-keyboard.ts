import { defineAction } from "./definition.ts";

export const hideKeyboard = defineAction({
  summary: "close the keyboard",
  entries: {},
  policy: "allow",
  needsNoTarget: true,
});

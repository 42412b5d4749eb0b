import { defineAction } from "./definition.ts";

export const back = defineAction({
  summary: "press Back",
  entries: {},
  policy: "allow",
  needsNoTarget: true,
});

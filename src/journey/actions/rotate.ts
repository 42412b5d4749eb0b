import * as v from "valibot";
import { defineAction } from "./definition.ts";

export const rotate = defineAction({
  summary: "turn the device",
  entries: { orientation: v.picklist(["portrait", "landscape"]) },
  describe: ({ orientation }) => orientation,
  policy: "allow",
  seconds: 2,
  ask: async (questions) => ({ orientation: await questions.select("Which way?", ["landscape", "portrait"]) }),
});

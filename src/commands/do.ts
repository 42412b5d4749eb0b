import * as v from "valibot";
import { PathOrJsonSchema, PathSchema, TextSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { appFlags, configFlags, deviceFlags, optional, toggle } from "./flags.ts";

export default defineCommand({
  name: "do",
  summary: "Try steps on the app in front, and show the verdict, the new screen and the app's errors",
  input: v.strictObject({
    steps: optional(PathOrJsonSchema, "A Journey step or a list of them: JSON text, a file, or - for standard input"),
    launch: toggle("Cold-start the app first: the config's, or --package"),
    save: optional(PathSchema, "Append the steps that passed to this Journey, with passwords as variables"),
    confirm: toggle("Run risky steps too. Only the user may decide this"),
    screenshot: toggle("Add a screenshot of the new screen"),
    restore: toggle("Afterwards put back what steps have changed on the device, and stop the driver"),
    var: optional(v.array(TextSchema), "Declare a variable with its default, as NAME=value"),
    ...configFlags,
    ...deviceFlags,
    ...appFlags,
  }),
  positionals: ["steps"],
  steps: "steps",
  examples: [
    `taphound do '{"action":"click","locator":{"text":"Search"}}'`,
    "taphound do --launch --package com.example.shop",
    "taphound do - --launch --save .taphound/journeys/search.json --json",
  ],
  sideEffect: "local_files",
  run: async (input, context) => (await import("../generation/do/do.ts")).runDo(input, context),
  render: async (answer) => (await import("../generation/do/answer.ts")).render(answer),
  image: ({ screenshotPath }) => screenshotPath,
});

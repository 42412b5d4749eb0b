import * as v from "valibot";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { appFlags, configFlags, deviceFlags, optional, required, toolFlags } from "../flags.ts";
import { forceFlag, settingsFlags } from "./generation-flags.ts";

export default defineCommand({
  name: "record",
  summary: "Build a Journey by picking actions and elements from lists in the terminal",
  input: v.strictObject({
    name: required(TextSchema, "The Journey's name"),
    output: optional(PathSchema, "The Journey's file, inside the project (default: .taphound/journeys/NAME.json)"),
    ...forceFlag,
    ...configFlags,
    ...deviceFlags,
    ...appFlags,
    ...settingsFlags,
    ...toolFlags,
  }),
  examples: ["taphound record --name search"],
  sideEffect: "local_files",
  cliOnly: true,
  run: async (input, context) => (await import("../../generation/recorder/record.ts")).record(input, context),
  render: async (answer) => (await import("../../generation/recorder/record.ts")).render(answer),
});

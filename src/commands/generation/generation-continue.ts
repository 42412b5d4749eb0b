import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { toggle, toolFlags } from "../flags.ts";
import { screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation continue",
  summary: "In a repair, play the Journey's steps on to the next one that fails",
  input: v.strictObject({
    ...sessionFlags,
    skip: toggle("Drop the step at which the repair has stopped"),
    ...viewFlags,
    ...toolFlags,
  }),
  examples: ["taphound generation continue --session ID"],
  sideEffect: "local_files",
  destructive: true,
  run: async (input, context) =>
    (await import("../../generation/commands/continue.ts")).playOn(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/repair/play.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

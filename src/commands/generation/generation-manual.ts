import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, toolFlags } from "../flags.ts";
import { expectFlag, screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation manual",
  summary: "Let a person choose a session's next step from lists in the terminal",
  input: v.strictObject({
    ...sessionFlags,
    action: optional(TextSchema, "Any action but bridge (default: ask)"),
    ...expectFlag,
    ...viewFlags,
    ...toolFlags,
  }),
  examples: ["taphound generation manual --session ID --action click"],
  sideEffect: "local_files",
  cliOnly: true,
  run: async (input, context) =>
    (await import("../../generation/commands/manual.ts")).manual(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/step.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

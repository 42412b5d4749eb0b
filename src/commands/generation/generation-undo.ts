import * as v from "valibot";
import { WholeNumberSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, toolFlags } from "../flags.ts";
import { screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation undo",
  summary: "Drop a session's last step, or its failed attempt, and replay the rest",
  input: v.strictObject({
    ...sessionFlags,
    steps: optional(WholeNumberSchema, "How many steps to drop (default: 1, or 0 after a failed attempt)"),
    ...viewFlags,
    ...toolFlags,
  }),
  examples: ["taphound generation undo --session ID --outline --json"],
  sideEffect: "local_files",
  destructive: true,
  run: async (input, context) =>
    (await import("../../generation/commands/undo.ts")).undo(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/undo.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

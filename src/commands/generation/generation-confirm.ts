import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, required, toolFlags } from "../flags.ts";
import { screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation confirm",
  summary: "Give the user's decision on a risky step, and run the step if it is approved",
  input: v.strictObject({
    ...sessionFlags,
    challenge: required(TextSchema, "The challenge's id"),
    decision: optional(
      v.picklist(["approve", "decline"]),
      "What the user decided on seeing this challenge (default: ask them)",
    ),
    ...viewFlags,
    ...toolFlags,
  }),
  examples: [
    "taphound generation confirm --session ID --challenge ID",
    "taphound generation confirm --session ID --challenge ID --decision approve --outline --json",
  ],
  sideEffect: "local_files",
  destructive: true,
  run: async (input, context) =>
    (await import("../../generation/commands/confirm.ts")).confirm(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/confirm.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

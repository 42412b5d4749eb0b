import * as v from "valibot";
import { MillisecondsSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, toggle } from "../flags.ts";
import { sessionFlags } from "./generation-flags.ts";

export default defineCommand({
  name: "generation status",
  summary: "Show a session's stored state, or wait for its finalize",
  input: v.strictObject({
    ...sessionFlags,
    wait: toggle("Wait until no finalize or step is running"),
    timeoutMs: optional(MillisecondsSchema, "How long to wait (default: 900000)"),
  }),
  examples: ["taphound generation status --session ID --wait --json"],
  sideEffect: "none",
  run: async (input, context) => (await import("../../generation/commands/status.ts")).status(input, context),
  render: async (answer) => (await import("../../generation/commands/status.ts")).render(answer),
});

import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { required } from "../flags.ts";
import { sessionFlags } from "./generation-flags.ts";

export default defineCommand({
  name: "generation recover",
  summary: "Acknowledge an action that failed or was cut short, so that the session can go on",
  input: v.strictObject({
    ...sessionFlags,
    decision: required(v.picklist(["retry"]), "Say retry once the user knows that the action may have run"),
  }),
  examples: ["taphound generation recover --session ID --decision retry --json"],
  sideEffect: "local_files",
  run: async (input, context) => (await import("../../generation/commands/recover.ts")).recover(input, context),
  render: async (answer) => (await import("../../generation/commands/recover.ts")).render(answer),
});

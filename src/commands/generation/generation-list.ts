import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { configFlags } from "../flags.ts";

export default defineCommand({
  name: "generation list",
  summary: "List the workspace's generation sessions",
  input: v.strictObject({
    ...configFlags,
  }),
  examples: ["taphound generation list --json"],
  sideEffect: "none",
  run: async (input, context) => (await import("../../generation/commands/list.ts")).list(input, context),
  render: async (answer) => (await import("../../generation/commands/list.ts")).render(answer),
});

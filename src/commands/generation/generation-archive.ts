import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { toolFlags } from "../flags.ts";
import { sessionFlags } from "./generation-flags.ts";

export default defineCommand({
  name: "generation archive",
  summary: "Close an idle session without publishing it, and free its device",
  input: v.strictObject({
    ...sessionFlags,
    ...toolFlags,
  }),
  examples: ["taphound generation archive --session ID --json"],
  sideEffect: "local_files",
  run: async (input, context) => (await import("../../generation/commands/archive.ts")).archive(input, context),
  render: async (answer) => (await import("../../generation/commands/archive.ts")).render(answer),
});

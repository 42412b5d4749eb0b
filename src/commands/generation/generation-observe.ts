import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation observe",
  summary: "Show the screen as it is now, and let a session's next step go on from it",
  input: v.strictObject({
    ...sessionFlags,
    ...viewFlags,
  }),
  examples: ["taphound generation observe --session ID --outline --json"],
  sideEffect: "local_files",
  run: async (input, context) =>
    (await import("../../generation/commands/observe.ts")).observe(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/observe.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

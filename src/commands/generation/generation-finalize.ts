import * as v from "valibot";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, toggle, toolFlags } from "../flags.ts";
import { contextFlags, forceFlag, sessionFlags, settingsFlags } from "./generation-flags.ts";

export default defineCommand({
  name: "generation finalize",
  summary: "Replay a session's Journey from its starting state, and publish it if that passes",
  input: v.strictObject({
    ...sessionFlags,
    output: optional(PathSchema, "The Journey's file, inside the project. Only a repair can do without"),
    ...forceFlag,
    name: optional(TextSchema, "The Journey's name (default: its file's)"),
    clearState: settingsFlags.clearState,
    ...contextFlags,
    device: optional(TextSchema, "The session's device; no other is accepted"),
    detach: toggle("Run in a process of its own; follow it with `generation status --wait`"),
    ...toolFlags,
  }),
  examples: ["taphound generation finalize --session ID --output .taphound/journeys/search.json --detach --json"],
  sideEffect: "local_files",
  run: async (input, context) => (await import("../../generation/finalize/finalize.ts")).finalize(input, context),
  render: async (answer) => (await import("../../generation/finalize/finalize.ts")).render(answer),
});

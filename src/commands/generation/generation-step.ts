import * as v from "valibot";
import { PathOrJsonSchema, TextSchema, WholeNumberSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, required, toggle, toolFlags } from "../flags.ts";
import { screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation step",
  summary: "Check a proposed step against the screen and the policy, run it, and add it to the Journey",
  input: v.strictObject({
    ...sessionFlags,
    revision: optional(WholeNumberSchema, "The revision of the last answer: it binds --input to that answer's screen"),
    input: required(
      PathOrJsonSchema,
      'With --revision, a Journey step or a list of them; without, the envelope {"version":1,"proposal":{…a step, "binding":…},"snapshot":snapshotRef}. A file, - for standard input, or the JSON text',
    ),
    replace: toggle("In a repair, put the first step in the place of the one at which it has stopped"),
    secret: optional(v.array(TextSchema), "Declare as secret a variable that a `read` or `run` step of --input sets"),
    ...viewFlags,
    ...toolFlags,
  }),
  steps: "input",
  examples: [
    `taphound generation step --session ID --revision 1 --input '{"action":"click","locator":{"text":"Search"}}'`,
    "taphound generation step --session ID --input - --outline --json",
  ],
  sideEffect: "local_files",
  run: async (input, context) =>
    (await import("../../generation/commands/step.ts")).step(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/step.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

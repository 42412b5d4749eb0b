import * as v from "valibot";
import { SCENARIOS } from "../../journey/actions/scenarios.ts";
import { MillisecondsSchema, TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, required } from "../flags.ts";
import { expectFlag, screenshotOf, sessionFlags, viewFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation bridge",
  summary: "Add a step that opens another app, such as the camera, and comes back",
  input: v.strictObject({
    ...sessionFlags,
    scenario: required(v.picklist(SCENARIOS), "What the other app is for"),
    triggerLocator: required(v.looseObject({}), "The locator, as JSON, of the element that opens it"),
    flow: optional(TextSchema, "The bound External Flow that works it (default: a person does, at every replay)"),
    description: optional(TextSchema, "What is to be done there; required for custom"),
    returnTimeoutMs: optional(MillisecondsSchema, "How long the app may take to come back (default: 60000)"),
    escapeTimeoutMs: optional(MillisecondsSchema, "How long the other app may take to open (default: 3000)"),
    ...expectFlag,
    ...viewFlags,
  }),
  examples: [
    'taphound generation bridge --session ID --scenario photoCapture --trigger-locator \'{"resourceId":"take_photo"}\' --flow camera/photo-capture --json',
  ],
  sideEffect: "local_files",
  run: async (input, context) =>
    (await import("../../generation/commands/bridge.ts")).bridge(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/step.ts")).render(answer),
  image: (answer) => screenshotOf(answer),
});

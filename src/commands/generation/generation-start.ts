import * as v from "valibot";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { appFlags, configFlags, deviceFlags, optional, toggle, toolFlags } from "../flags.ts";
import { contextFlags, settingsFlags, viewFor } from "./generation-flags.ts";

export default defineCommand({
  name: "generation start",
  summary: "Launch the app and begin a session that builds a Journey step by step, or repairs one",
  input: v.strictObject({
    ...configFlags,
    ...appFlags,
    ...contextFlags,
    module: optional(v.array(TextSchema), "The Context's modules to bind, with their dependencies (default: all)"),
    ...deviceFlags,
    from: optional(PathSchema, "Repair this Journey: replay it, and stop at the first step that fails"),
    baseFlow: optional(TextSchema, "Replay this Base Flow first; its steps begin the Journey"),
    externalFlow: optional(v.array(TextSchema), "Bind an External Flow, for a bridge to use"),
    ...settingsFlags,
    outline: toggle("Observe too, and add the first binding and the screen's outline"),
    ...toolFlags,
  }),
  examples: [
    "taphound generation start --outline --json",
    "taphound generation start --package com.example.app",
    "taphound generation start --from .taphound/journeys/search.json",
    "taphound generation start --module :feature:search --base-flow search/open --external-flow camera/photo-capture --json",
  ],
  sideEffect: "local_files",
  destructive: true,
  run: async (input, context) =>
    (await import("../../generation/commands/start.ts")).start(viewFor(input, context.audience), context),
  render: async (answer) => (await import("../../generation/commands/start.ts")).render(answer),
});

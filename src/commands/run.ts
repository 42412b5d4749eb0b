import * as v from "valibot";
import { defineCommand } from "./command.ts";
import { runFlags } from "./harness-flags.ts";

export default defineCommand({
  name: "run",
  summary: "Run a capability of the registry, and keep its result in a preview bundle",
  input: v.strictObject(runFlags),
  positionals: ["capability", "input"],
  examples: ["taphound run site.check-links site.json --json"],
  sideEffect: "external_write",
  envelope: true,
  // Its input holds the permission to write, which no capability's input may.
  cliOnly: true,
  run: async (input, context) => (await import("../harness/run/run.ts")).runFromFile(input, context),
  render: async (answer) => (await import("../harness/render.ts")).renderRun(answer),
});

import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional } from "../flags.ts";
import { registryFlags } from "../harness-flags.ts";

export default defineCommand({
  name: "registry list",
  summary: "List the tools and their capabilities, with input schemas and side effects",
  input: v.strictObject({ tool: optional(TextSchema, "Only this tool"), ...registryFlags }),
  positionals: ["tool"],
  examples: ["taphound registry list", "taphound registry list personal-site --json"],
  sideEffect: "none",
  envelope: true,
  run: async (input, context) => (await import("../../harness/registry/registry.ts")).listTools(input, context),
  render: async (answer) => (await import("../../harness/render.ts")).renderTools(answer),
});

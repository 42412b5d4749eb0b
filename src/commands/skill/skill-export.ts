import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { required } from "../flags.ts";
import { registryFlags } from "../harness-flags.ts";

export default defineCommand({
  name: "skill export",
  summary: "Print a SKILL.md for a tool or for one capability",
  input: v.strictObject({ name: required(TextSchema, "A tool's name or a capability's id"), ...registryFlags }),
  positionals: ["name"],
  examples: ["taphound skill export personal-site > SKILL.md", "taphound skill export taphound.verify --json"],
  sideEffect: "none",
  envelope: true,
  run: async (input, context) => (await import("../../harness/registry/skill.ts")).exportSkill(input, context),
  render: ({ data }) => data?.skill_md ?? "",
});

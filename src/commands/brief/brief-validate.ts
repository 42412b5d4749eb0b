import * as v from "valibot";
import { PathSchema, Sha256Schema, TextSchema } from "../../platform/fields.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required } from "../flags.ts";

export default defineCommand({
  name: "brief validate",
  summary: "Check a Journey Brief, and give its path and hash",
  input: v.strictObject({
    path: required(PathSchema, "The Brief, a taphound-journey-brief.md inside the project"),
    sha256: optional(Sha256Schema, "Fail unless the file has this SHA-256, line ends aside"),
    goal: optional(TextSchema, "Fail unless the Brief's Goal is this text, white space aside"),
    caseId: optional(TextSchema, "Fail unless the frontmatter has this caseId"),
    ...projectFlag,
  }),
  positionals: ["path"],
  examples: ["taphound brief validate .taphound/journeys/taphound-journey-brief.md --json"],
  sideEffect: "none",
  async run({ path, project, ...binding }, { cwd }) {
    const { validateBrief } = await import("../../workspace/brief/validate.ts");
    return { status: "valid", exitCode: 0 as const, ...validateBrief(resolveProject(cwd, project), path, binding) };
  },
});

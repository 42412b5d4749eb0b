import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { configFlags, optional, required } from "../flags.ts";

export default defineCommand({
  name: "journey audit",
  summary: "Fail if a Journey, a Flow or the config was removed or loosened since a commit",
  input: v.strictObject({
    paths: optional(v.array(TextSchema), "Files or folders (default: the journeys, flows and sources of .taphound)"),
    since: required(TextSchema, "The git branch, tag or commit to compare with"),
    excludeTag: optional(v.array(TextSchema), "A tag that your suite leaves out; adding it to a Journey fails"),
    ...configFlags,
  }),
  positionals: ["paths"],
  examples: ["taphound journey audit --since origin/main"],
  sideEffect: "none",
  async run(input, context) {
    const { resolveProject } = await import("../../workspace/layout.ts");
    const { auditProject } = await import("../../workspace/journeys/audit.ts");
    const audit = await auditProject(resolveProject(context.cwd, input.project), input, context);
    if (audit.findings.length === 0) return { status: "passed", exitCode: 0 as const, ...audit };
    const { Failure } = await import("../../platform/failure.ts");
    const failure = new Failure("JOURNEY_LOOSENED", `The Journeys prove less than they did at ${input.since}.`);
    return { status: "failed", exitCode: failure.exitCode, ...audit, failure: failure.toJSON() };
  },
  async render({ findings, renamed, compared, commit }) {
    const { count } = await import("../../platform/text.ts");
    return [
      ...findings.map(({ file, path, kind, message }) => `${file}: ${path && `${path}: `}${kind}: ${message}`),
      ...renamed.map(({ from, to }) => `${from}: renamed to ${to}`),
      `${count(findings.length, "finding")} in ${count(compared, "file")} since ${commit.slice(0, 12)}`,
    ].join("\n");
  },
});

import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { configFlags, optional, required } from "../flags.ts";

export default defineCommand({
  name: "journey audit",
  summary: "Fail if a Journey, a Flow, a baseline or the config was removed or loosened since a commit",
  input: v.strictObject({
    paths: optional(v.array(PathSchema), "Files or folders (default: the journeys, flows and sources of .taphound)"),
    since: required(TextSchema, "The git branch, tag or commit to compare with"),
    excludeTag: optional(v.array(TextSchema), "A tag that your suite leaves out; adding it to a Journey fails"),
    ...configFlags,
  }),
  positionals: ["paths"],
  examples: ["taphound journey audit --since origin/main"],
  sideEffect: "none",
  async run(input, context) {
    const { auditProject } = await import("../../workspace/journeys/audit.ts");
    const audit = await auditProject(resolveProject(context.cwd, input.project), input, context);
    if (audit.findings.length === 0) return { status: "passed", exitCode: 0 as const, ...audit };
    const failure = new Failure("JOURNEY_LOOSENED", `The Journeys prove less than they did at ${input.since}.`);
    return { status: "failed", exitCode: failure.exitCode, ...audit, failure: failure.toJSON() };
  },
  render({ findings, renamed, compared, commit }) {
    return [
      ...findings.map(({ file, path, kind, message }) => `${file}: ${path && `${path}: `}${kind}: ${message}`),
      ...renamed.map(({ from, to }) => `${from}: renamed to ${to}`),
      `${count(findings.length, "finding")} in ${count(compared, "file")} since ${commit.slice(0, 12)}`,
    ].join("\n");
  },
});

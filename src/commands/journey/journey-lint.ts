import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { PathSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag } from "../flags.ts";

export default defineCommand({
  name: "journey lint",
  summary: "Find Journeys that assert nothing, pick an element only by its index, or are older than their Flows",
  input: v.strictObject({
    paths: optional(v.array(PathSchema), "Journey files or folders (default: .taphound/journeys)"),
    ...projectFlag,
  }),
  positionals: ["paths"],
  examples: ["taphound journey lint", "taphound journey lint .taphound/journeys/search.json"],
  sideEffect: "none",
  async run(input, { cwd, progress }) {
    const { lintProject } = await import("../../workspace/journeys/lint.ts");
    const lint = lintProject(resolveProject(cwd, input.project), input.paths, progress);
    if (lint.findings.length === 0) return { status: "passed", exitCode: 0 as const, ...lint };
    const failure = new Failure("JOURNEY_WEAK", "Some Journeys can pass without showing that the app works.");
    return { status: "failed", exitCode: failure.exitCode, ...lint, failure: failure.toJSON() };
  },
  render({ findings, checked }) {
    const lines = findings.map(
      ({ file, path, rule, message, hint }) => `${file}: ${path}: ${rule}: ${message}\n  ${hint}`,
    );
    return [...lines, `${count(findings.length, "finding")} in ${count(checked, "Journey")}`].join("\n");
  },
});

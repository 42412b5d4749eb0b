import * as v from "valibot";
import { PathSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required } from "../flags.ts";
import { junitFlag, removeOldReport } from "../junit-flag.ts";

export default defineCommand({
  name: "report merge",
  summary: "Join the reports of a suite's shards into one; fails if a shard is missing",
  input: v.strictObject({
    directories: required(
      v.pipe(v.array(PathSchema), v.nonEmpty("must name at least one folder")),
      "The suites' folders, or the --reports folder that holds them",
    ),
    reports: optional(PathSchema, "The folder to put the merged report in (default: .taphound/build/runs)"),
    ...junitFlag,
    ...projectFlag,
  }),
  positionals: ["directories"],
  examples: ["taphound report merge shards --reports merged --junit junit.xml"],
  sideEffect: "local_files",
  destructive: true,
  beforeChecks: removeOldReport,
  run: async (input, context) => (await import("../../suite/merge.ts")).mergeSuites(input, context),
  render: async ({ report, directory }) =>
    (await import("../../report/suite-summary.ts")).summarizeSuite(report, directory),
});

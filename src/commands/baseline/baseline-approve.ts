import * as v from "valibot";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required } from "../flags.ts";

export default defineCommand({
  name: "baseline approve",
  summary: "Accept a run's new or changed screenshots as the baselines; only the user may decide this",
  input: v.strictObject({
    folder: required(PathSchema, "The folder of the run or of the suite, or its report.html"),
    name: optional(v.array(TextSchema), "Approve only the screenshot of this name"),
    ...projectFlag,
  }),
  positionals: ["folder"],
  examples: [
    "taphound baseline approve .taphound/build/runs/RUN",
    "taphound baseline approve .taphound/build/runs/RUN --name home",
  ],
  sideEffect: "local_files",
  destructive: true,
  async run({ folder, name, project }, { cwd }) {
    const { approveBaselines } = await import("../../baselines/approve.ts");
    const approved = approveBaselines(resolveProject(cwd, project), folder, name);
    return { status: "approved", exitCode: 0 as const, approved };
  },
  render: ({ approved }) =>
    approved.map(({ baseline, replaced }) => `${replaced ? "Replaced" : "Added"} ${baseline}`).join("\n"),
});

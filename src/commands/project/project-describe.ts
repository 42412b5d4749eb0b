import * as v from "valibot";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { appFlags, configFlags } from "../flags.ts";

export default defineCommand({
  name: "project describe",
  summary: "Name the app's package and launch Activity, from the config or the Gradle files",
  input: v.strictObject({ ...configFlags, ...appFlags }),
  examples: ["taphound project describe", "taphound project describe --project ../my-app --json"],
  sideEffect: "none",
  async run(input, { cwd, env }) {
    const { describeProject } = await import("../../context/describe.ts");
    const description = await describeProject(resolveProject(cwd, input.project), input, env);
    return { status: "described", exitCode: 0 as const, ...description };
  },
  render({ projectRoot, packageName, launchActivity, candidates, undecided = [] }) {
    const open = undecided.flatMap(({ field, flag, reasons }) => [
      "",
      `${flag} decides the ${field}, which the files do not:`,
      ...reasons.map((reason) => `  ${reason}`),
      ...(candidates?.[field === "packageName" ? "packageNames" : "launchActivities"] ?? []).map(
        (candidate) => `  candidate: ${candidate}`,
      ),
    ]);
    return [
      `Project   ${projectRoot}`,
      `Package   ${packageName ?? "cannot tell"}`,
      `Activity  ${launchActivity ?? "cannot tell"}`,
      ...open,
    ].join("\n");
  },
});

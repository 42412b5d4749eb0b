import * as v from "valibot";
import { columns } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { projectFlag } from "../flags.ts";
import { contextFlag } from "./shared.ts";

export default defineCommand({
  name: "context list",
  summary: "List the Project Context's modules, with their Activities and dependencies",
  input: v.strictObject({ ...projectFlag, ...contextFlag }),
  examples: ["taphound context list --json"],
  sideEffect: "none",
  async run(input, { cwd }) {
    const { readContext } = await import("../../context/store/store.ts");
    const { index, indexHash } = readContext(resolveProject(cwd, input.project), input.context);
    const { version, packageName, launchActivity, modules } = index;
    return { status: "listed", exitCode: 0 as const, version, packageName, launchActivity, indexHash, modules };
  },
  render({ packageName, launchActivity, modules }) {
    const rows = modules.map(({ id, kind, status, activities, dependsOn }) => [
      id,
      kind,
      status,
      String(activities.length),
      dependsOn.join(" "),
    ]);
    const heading = ["Module", "Kind", "Status", "Activities", "Depends on"];
    return [`${packageName}, launched by ${launchActivity}`, "", ...columns([heading, ...rows])].join("\n");
  },
});

import * as v from "valibot";
import { columns, count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { projectFlag, toggle } from "../flags.ts";

export default defineCommand({
  name: "journey list-flows",
  summary: "Check and list the reusable beginnings of Journeys",
  input: v.strictObject({ ...projectFlag, includeExternal: toggle("Also list the Flows that act in other apps") }),
  examples: ["taphound journey list-flows", "taphound journey list-flows --include-external --json"],
  sideEffect: "none",
  async run(input, { cwd }) {
    const { listExternalFlows, listFlows } = await import("../../workspace/flows/list.ts");
    const root = resolveProject(cwd, input.project);
    const externalFlows = input.includeExternal ? listExternalFlows(root) : undefined;
    return { status: "listed", exitCode: 0 as const, flows: listFlows(root), externalFlows };
  },
  render({ flows, externalFlows = [] }) {
    const rows = [...flows, ...externalFlows].map((flow) => {
      if (flow.status === "invalid") return [flow.name, "invalid", flow.failure.message];
      const where =
        "escapedPackageName" in flow
          ? `in ${flow.escapedPackageName} (${flow.source})`
          : `${flow.entryActivity ?? "any Activity"} → ${flow.exitActivity ?? "any Activity"}`;
      return [flow.name, count(flow.stepCount, "step"), where];
    });
    return columns(rows).join("\n") || "There are no Flows in .taphound/flows.";
  },
});

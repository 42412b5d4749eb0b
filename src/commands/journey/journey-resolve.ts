import * as v from "valibot";
import { exitCodeOf, Failure } from "../../platform/failure.ts";
import { PathSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, toggle } from "../flags.ts";

export default defineCommand({
  name: "journey resolve",
  summary: "Refresh every Journey that was made from a Flow, or expand one source into a Journey",
  input: v.strictObject({
    paths: optional(v.array(PathSchema), "Journey files or folders to refresh (default: .taphound/journeys)"),
    ...projectFlag,
    source: optional(PathSchema, "Expand this source, under .taphound/sources"),
    output: optional(PathSchema, "Its Journey, under .taphound/journeys (default: the source's own path there)"),
    force: toggle("Replace a Journey that was edited or has another origin"),
  }),
  positionals: ["paths"],
  examples: ["taphound journey resolve", "taphound journey resolve --source .taphound/sources/search/hats.json"],
  sideEffect: "local_files",
  async run(input, { cwd, progress }) {
    const root = resolveProject(cwd, input.project);
    const { source, output, paths } = input;
    if (source ? paths?.length : output) {
      throw new Failure(
        "CONFIG_INVALID",
        source ? "--source takes no paths of Journeys." : "--output needs --source.",
        {
          hint: "Name the Journeys to refresh, or give --source and --output to expand one source.",
        },
      );
    }
    if (source) {
      const { resolveSource } = await import("../../workspace/flows/resolve.ts");
      return { status: "resolved", exitCode: 0 as const, ...resolveSource(root, { ...input, source }) };
    }
    const journeys = (await import("../../workspace/flows/refresh.ts")).refreshJourneys(root, input, progress);
    const failure = journeys.find((journey) => journey.status === "failed")?.failure;
    return failure
      ? { status: "failed", exitCode: exitCodeOf(failure.code), journeys, failure }
      : { status: "refreshed", exitCode: 0 as const, journeys };
  },
  render(answer) {
    if (answer.journeys === undefined) {
      const { journeyPath, stepCount, flows } = answer;
      return `Wrote ${journeyPath}: ${count(stepCount, "step")}${flows.length > 0 ? `, with ${flows.join(", ")}` : ""}.`;
    }
    const lines = answer.journeys.flatMap((journey) => {
      if (journey.status !== "failed") return journey.status === "refreshed" ? `Refreshed ${journey.journeyPath}` : [];
      return `Not refreshed: ${journey.journeyPath}. ${journey.failure.message}\n  ${journey.failure.hint}`;
    });
    const current = answer.journeys.filter(({ status }) => status === "current").length;
    return [...lines, `Up to date already: ${count(current, "Journey")} made from a Flow or a source`].join("\n");
  },
});

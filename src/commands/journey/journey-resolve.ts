import * as v from "valibot";
import { PathSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required, toggle } from "../flags.ts";

export default defineCommand({
  name: "journey resolve",
  summary: "Expand a Journey source and the Flows it includes into a Journey",
  input: v.strictObject({
    ...projectFlag,
    source: required(PathSchema, "The source, under .taphound/sources"),
    output: optional(PathSchema, "The Journey, under .taphound/journeys (default: the source's own path there)"),
    force: toggle("Replace a Journey that was edited or has another origin"),
  }),
  examples: ["taphound journey resolve --source .taphound/sources/search/hats.json"],
  sideEffect: "local_files",
  async run(input, { cwd }) {
    const { resolveSource } = await import("../../workspace/flows/resolve.ts");
    return { status: "resolved", exitCode: 0 as const, ...resolveSource(resolveProject(cwd, input.project), input) };
  },
  render({ journeyPath, stepCount, flows }) {
    return `Wrote ${journeyPath}: ${count(stepCount, "step")}${flows.length > 0 ? `, with ${flows.join(", ")}` : ""}.`;
  },
});

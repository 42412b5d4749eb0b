import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required, toggle } from "../flags.ts";

export default defineCommand({
  name: "journey resolve",
  summary: "Expand a Journey source and the Flows it includes into a Journey",
  input: v.strictObject({
    ...projectFlag,
    source: required(TextSchema, "The source, under .taphound/sources"),
    output: optional(TextSchema, "The Journey, under .taphound/journeys (default: the source's own path there)"),
    force: toggle("Replace a Journey that was edited or has another origin"),
  }),
  examples: ["taphound journey resolve --source .taphound/sources/search/hats.json"],
  sideEffect: "local_files",
  async run(input, { cwd }) {
    const { resolveProject } = await import("../../workspace/layout.ts");
    const { resolveSource } = await import("../../workspace/flows/resolve.ts");
    return { status: "resolved", exitCode: 0 as const, ...resolveSource(resolveProject(cwd, input.project), input) };
  },
  async render({ journeyPath, stepCount, flows }) {
    const { count } = await import("../../platform/text.ts");
    return `Wrote ${journeyPath}: ${count(stepCount, "step")}${flows.length > 0 ? `, with ${flows.join(", ")}` : ""}.`;
  },
});

import * as v from "valibot";
import { PathSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { projectFlag, required } from "./flags.ts";

export default defineCommand({
  name: "inspect",
  summary: "Summarise the folder of a run, a tool's result or a published session, and check its files",
  input: v.strictObject({ bundle: required(PathSchema, "The bundle's folder"), ...projectFlag }),
  positionals: ["bundle"],
  examples: ["taphound inspect .preview/personal-site/20260519T030000Z_a09a928c_status"],
  sideEffect: "none",
  envelope: true,
  run: async (input, context) => (await import("../harness/inspect.ts")).inspect(input, context),
  render: async (answer) => (await import("../harness/render.ts")).renderInspection(answer),
});

import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, required, toggle } from "../flags.ts";
import { causesOf, renderImport } from "./import-summary.ts";

export default defineCommand({
  name: "journey import",
  summary: "Turn a Maestro flow, or the tests of a Maestro workspace, into Journeys",
  input: v.strictObject({
    path: required(PathSchema, "A Maestro flow, or the folder that you give to `maestro test`"),
    output: optional(PathSchema, "The folder to write the Journeys to (default: .taphound/journeys)"),
    force: toggle("Replace Journeys that are already there"),
    env: optional(v.array(TextSchema), "Write a value into the Journeys, as NAME=value; not for a secret"),
    screen: optional(
      v.pipe(v.string(), v.regex(/^[1-9]\d{2,3}x[1-9]\d{2,3}$/, "must be like 1080x2400")),
      "The screen size that the flows' points in pixels refer to (default: 1080x2400)",
    ),
    ...projectFlag,
  }),
  positionals: ["path"],
  examples: ["taphound journey import .maestro", "taphound journey import .maestro/login.yaml --output imported"],
  sideEffect: "local_files",
  async run(input, context) {
    const { importMaestro } = await import("../../workspace/journeys/maestro-import.ts");
    const { flows, skipped } = await importMaestro(resolveProject(context.cwd, input.project), input, context);
    const refused = flows.filter(({ status }) => status === "refused").length;
    const counts = { imported: flows.length - refused, refused, causes: causesOf(flows) };
    if (refused === 0) return { status: "imported", exitCode: 0 as const, ...counts, flows, skipped };
    const failure = new Failure("CONFIG_INVALID", `${refused} of ${flows.length} tests could not be imported.`, {
      hint: "Change the lines that their problems name, or write those Journeys by hand.",
    });
    return { status: "refused", exitCode: failure.exitCode, ...counts, flows, skipped, failure: failure.toJSON() };
  },
  render: (answer) => renderImport(answer),
});

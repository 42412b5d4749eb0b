import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { PathSchema } from "../../platform/fields.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { projectFlag, required, toggle } from "../flags.ts";

export default defineCommand({
  name: "journey import",
  summary: "Turn a Maestro flow, or all those under a folder, into Journeys",
  input: v.strictObject({
    path: required(PathSchema, "A Maestro flow, or a folder of them"),
    output: required(PathSchema, "The folder to write the Journeys to"),
    force: toggle("Replace Journeys that are already there"),
    ...projectFlag,
  }),
  positionals: ["path"],
  examples: ["taphound journey import .maestro --output .taphound/journeys"],
  sideEffect: "local_files",
  async run(input, { cwd }) {
    const { importMaestro } = await import("../../workspace/journeys/maestro-import.ts");
    const { flows, skipped } = importMaestro(resolveProject(cwd, input.project), input);
    const refused = flows.filter(({ status }) => status === "refused").length;
    const counts = { imported: flows.length - refused, refused };
    if (refused === 0) return { status: "imported", exitCode: 0 as const, ...counts, flows, skipped };
    const failure = new Failure("CONFIG_INVALID", `${refused} of ${flows.length} flows could not be imported.`, {
      hint: "Change the lines that their problems name, or write those Journeys by hand.",
    });
    return { status: "refused", exitCode: failure.exitCode, ...counts, flows, skipped, failure: failure.toJSON() };
  },
  render({ flows, imported, refused }) {
    const lines = flows.flatMap(({ source, journeyPath, problems }) => [
      journeyPath ? `imported ${source} → ${journeyPath}` : `refused  ${source}`,
      ...problems.map(
        ({ file, line, kind, message }) => `  ${file}:${line}: ${kind === "note" ? "note: " : ""}${message}`,
      ),
    ]);
    return [...lines, `${imported} imported, ${refused} refused`].join("\n");
  },
});

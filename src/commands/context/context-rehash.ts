import * as v from "valibot";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { projectFlag } from "../flags.ts";
import { contextFlag, moduleFlag } from "./shared.ts";

export default defineCommand({
  name: "context rehash",
  summary: "Update the Project Context's index after you have edited a module's file",
  input: v.strictObject({ ...projectFlag, ...contextFlag, ...moduleFlag }),
  examples: ["taphound context rehash", "taphound context rehash --module :feature:search"],
  sideEffect: "local_files",
  async run(input, { cwd, signal }) {
    const { rehashContext } = await import("../../context/refresh.ts");
    const { status, ...result } = await rehashContext(resolveProject(cwd, input.project), input, signal);
    return { status, exitCode: 0 as const, ...result };
  },
  render({ status, modules }) {
    if (status === "unchanged") return "The index already agrees with its shards.";
    return modules.flatMap(({ id, changed }) => (changed ? `Rehashed ${id}` : [])).join("\n");
  },
});

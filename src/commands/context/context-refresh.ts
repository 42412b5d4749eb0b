import * as v from "valibot";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { projectFlag, toggle } from "../flags.ts";
import { contextFlag, moduleFlag } from "./shared.ts";

const HINTS = {
  acceptSourceChanges:
    "Run `taphound context generate`, or pass `--accept-source-changes` if the summaries still hold.",
  pruneDeleted: "Run `taphound context generate`, or pass `--prune-deleted`.",
  reanalyze: "Run `taphound context generate`.",
};

export default defineCommand({
  name: "context refresh",
  summary: "Bring the Project Context's hashes up to date, leaving its summaries alone",
  input: v.strictObject({
    ...projectFlag,
    ...contextFlag,
    ...moduleFlag,
    acceptSourceChanges: toggle("Also accept changed, added and removed code: the summaries still hold"),
    pruneDeleted: toggle("Drop evidence whose file is gone"),
  }),
  examples: ["taphound context refresh", "taphound context refresh --module :app --accept-source-changes"],
  sideEffect: "local_files",
  async run(input, { cwd, signal }) {
    const { refreshContext } = await import("../../context/refresh.ts");
    const { status, blocked, ...result } = await refreshContext(resolveProject(cwd, input.project), input, signal);
    const exitCode = status === "blocked" ? (1 as const) : (0 as const);
    return {
      status,
      exitCode,
      ...result,
      blocked: blocked.map((block) => ({ ...block, hint: HINTS[block.resolution] })),
    };
  },
  render({ status, scopes, blocked }) {
    if (status === "unchanged") return "The Project Context is up to date.";
    if (status === "refreshed")
      return scopes.flatMap((scope) => (scope.written ? `Wrote ${scope.contextPath}` : [])).join("\n");
    const hints = new Set(blocked.map(({ hint }) => hint));
    return ["Blocked; nothing was written.", ...blocked.map(({ message }) => message), ...hints].join("\n");
  },
});

import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { configFlags } from "../flags.ts";
import { contextFlag, renderCheck, selectionFlag } from "./shared.ts";

export default defineCommand({
  name: "context validate",
  summary: "Check the Project Context against the sources: exit 1 if stale, 2 if invalid",
  input: v.strictObject({ ...configFlags, ...contextFlag, ...selectionFlag }),
  examples: ["taphound context validate", "taphound context validate --module :feature:search --json"],
  sideEffect: "none",
  async run(input, context) {
    const { answerCheck } = await import("../../context/check/answer.ts");
    return answerCheck("validate", input, context);
  },
  render: renderCheck,
});

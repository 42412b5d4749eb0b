import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { configFlags } from "../flags.ts";
import { contextFlag, renderCheck, selectionFlag } from "./shared.ts";

export default defineCommand({
  name: "context status",
  summary: "Name the files and modules that changed since the Project Context was made",
  input: v.strictObject({ ...configFlags, ...contextFlag, ...selectionFlag }),
  examples: ["taphound context status", "taphound context status --module :feature:search --json"],
  sideEffect: "none",
  async run(input, context) {
    const { answerCheck } = await import("../../context/check/answer.ts");
    return answerCheck("status", input, context);
  },
  render: renderCheck,
});

import * as v from "valibot";
import { defineCommand } from "../command.ts";

export default defineCommand({
  name: "demo",
  summary: "Verify two example Journeys on the virtual device: one passes, one catches a bug",
  input: v.strictObject({}),
  examples: ["taphound demo"],
  sideEffect: "local_files",
  cliOnly: true,
  run: async (_input, context) => (await import("./run-demo.ts")).runDemo(context),
  render: ({ status, runs, project }) =>
    [
      "",
      ...runs.flatMap(({ journey, status, failure, htmlPath }) => [
        `${status.toUpperCase()}: ${journey}`,
        ...(failure ? [`  ${failure.message}`, `  Report: ${htmlPath}`] : []),
      ]),
      "",
      status === "passed"
        ? "As it should be: the first Journey passed, and the second caught the planted bug."
        : "That is not how the demo should end.",
      `The example project, with both Journeys, is in ${project}`,
      "Next: `taphound doctor` with your own emulator, or `taphound virtual-device` to try more on this one.",
    ].join("\n"),
});

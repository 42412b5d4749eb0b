import * as v from "valibot";
import { PositiveSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { appFlags, configFlags, deviceFlags, optional, toggle } from "./flags.ts";

export default defineCommand({
  name: "observe",
  summary: "Show what is on the device's screen, without touching it",
  input: v.strictObject({
    ...configFlags,
    ...deviceFlags,
    package: appFlags.package,
    outline: toggle("One line an element, with a unique locator, in place of the tree (the default without --json)"),
    logcatLines: optional(PositiveSchema, "Add the app's last N log lines"),
    screenshot: toggle("Save a screenshot in a temporary folder, which keeps the newest 20"),
  }),
  examples: ["taphound observe", "taphound observe --outline --logcat-lines 50 --json"],
  sideEffect: "none",
  async run(input, context) {
    const { observe } = await import("../replay/observe.ts");
    const report = await observe({ ...input, outline: input.outline ?? context.audience !== "program" }, context);
    return { status: "observed", exitCode: 0 as const, report };
  },
  render: ({ report: { foreground, deviceSerial, outline, layout, logcat, screenshotPath } }) =>
    [
      `${foreground.activity} of ${foreground.packageName}, on ${deviceSerial}`,
      ...(outline ?? [JSON.stringify(layout, null, 2)]),
      ...(logcat ? ["", ...logcat] : []),
      ...(screenshotPath ? ["", `Screenshot: ${screenshotPath}`] : []),
    ].join("\n"),
  image: ({ report }) => report.screenshotPath,
});

import * as v from "valibot";
import { ActivityNameSchema, QualifiedNameSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag, toggle } from "../flags.ts";
import { contextFlag } from "./shared.ts";

export default defineCommand({
  name: "context generate",
  summary: "Make or update the Project Context from the sources, and write the config if there is none",
  input: v.strictObject({
    ...projectFlag,
    ...contextFlag,
    package: optional(QualifiedNameSchema, "The app's package, where the files do not decide it"),
    activity: optional(ActivityNameSchema, "The Activity to launch, where the files do not decide it"),
    force: toggle("Start anew, discarding written summaries and the interaction policy"),
  }),
  examples: ["taphound context generate", "taphound context generate --package com.example.app.demo.debug"],
  sideEffect: "local_files",
  async run(input, context) {
    const { generateContext } = await import("../../context/generate.ts");
    const generated = await generateContext(resolveProject(context.cwd, input.project), input, context);
    return { status: "generated", exitCode: 0 as const, ...generated };
  },
  render({ packageName, launchActivity, contextPath, configWritten, modules, notes }) {
    return [
      `Wrote ${contextPath}: ${count(modules.length, "module")} of ${packageName}, launched by ${launchActivity}.`,
      ...(configWritten ? ["Wrote .taphound/config.json."] : []),
      ...notes.map((note) => `Note: ${note}`),
    ].join("\n");
  },
});

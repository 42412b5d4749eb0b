import * as v from "valibot";
import { TextSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { appFlags, configFlags, deviceFlags, optional, toggle } from "./flags.ts";
import { registryFlags } from "./harness-flags.ts";

export default defineCommand({
  name: "doctor",
  summary: "Check adb, the device, the app and the config, or what another tool needs",
  input: v.strictObject({
    tool: optional(TextSchema, "The tool to check (default: taphound)"),
    all: toggle("Check every tool; succeeds even when some are not ready"),
    selfTest: toggle("Also try real actions, in the Settings app; the only check that touches the device"),
    ...configFlags,
    ...appFlags,
    ...deviceFlags,
    ...registryFlags,
  }),
  positionals: ["tool"],
  examples: ["taphound doctor", "taphound doctor --all --json", "taphound doctor distill-vault"],
  sideEffect: "none",
  envelope: true,
  run: async (input, context) => (await import("../doctor/doctor.ts")).doctor(input, context),
  render: async (answer) => (await import("../doctor/render.ts")).renderDiagnosis(answer),
});

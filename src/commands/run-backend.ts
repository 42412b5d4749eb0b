import * as v from "valibot";
import { defineCommand } from "./command.ts";
import { required } from "./flags.ts";
import { runFlags } from "./harness-flags.ts";

export default defineCommand({
  name: "run-backend",
  summary: "Try a subprocess backend that no manifest declares yet",
  input: v.strictObject({
    ...runFlags,
    backendJson: required(v.string(), "The backend, as JSON with kind, target and timeout_seconds"),
  }),
  positionals: ["capability", "input"],
  examples: [
    `taphound run-backend fake.generate input.json --backend-json '{"kind":"subprocess","target":"python3 backend.py {input} {preview_dir}"}'`,
  ],
  sideEffect: "external_write",
  envelope: true,
  // It starts whatever program its input names.
  cliOnly: true,
  run: async (input, context) => (await import("../harness/run/run.ts")).runBackend(input, context),
  render: async (answer) => (await import("../harness/render.ts")).renderRun(answer),
});

import * as v from "valibot";
import { defineCommand } from "../commands/command.ts";
import { toggle } from "../commands/flags.ts";
import { previewFlag, registryFlags } from "../commands/harness-flags.ts";

const input = v.strictObject({
  ...registryFlags,
  ...previewFlag,
  allowExternalWrite: toggle("Let the model run external_write capabilities without asking you"),
  allowRiskyActions: toggle("Let the model approve risky steps, in `do` and in a generation, without asking you"),
  fullAnswers: toggle("For a program: give each command's whole --json answer, always as structured content"),
});

export type ServerFlags = v.InferOutput<typeof input>;

/** A front end, so the command line lists it beside the catalogue, not in it. */
export default defineCommand({
  name: "mcp",
  summary: "Serve TapHound's and the project's capabilities to an MCP client over stdio",
  input,
  examples: ["taphound mcp", "taphound mcp --project android --tools tools"],
  sideEffect: "external_write",
  cliOnly: true,
  async run(flags, context) {
    await (await import("./server.ts")).serve(flags, context);
    return { status: "closed", exitCode: 0 as const };
  },
  render: () => "",
});

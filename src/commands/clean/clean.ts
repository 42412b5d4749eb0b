import * as v from "valibot";
import { WholeNumberSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { defineCommand } from "../command.ts";
import { configFlags, optional, replayFlags } from "../flags.ts";

const DEFAULT_KEEP = 10;

export default defineCommand({
  name: "clean",
  summary: "Remove old runs, and old generation sessions that are published or archived",
  input: v.strictObject({
    keep: optional(
      WholeNumberSchema,
      `How many of the newest runs, and of those sessions, to keep (default: ${DEFAULT_KEEP})`,
    ),
    reports: replayFlags.reports,
    ...configFlags,
  }),
  examples: ["taphound clean", "taphound clean --keep 0"],
  sideEffect: "local_files",
  destructive: true,
  async run({ keep = DEFAULT_KEEP, ...flags }, context) {
    const { removeOld } = await import("./remove-old.ts");
    return { status: "cleaned", exitCode: 0 as const, keep, removed: await removeOld(keep, flags, context) };
  },
  render: ({ keep, removed: { runs, sessions } }) =>
    `Removed ${count(runs.length, "run")} and ${count(sessions.length, "closed session")}.${keep ? ` The newest ${keep} of each stay.` : ""}`,
});

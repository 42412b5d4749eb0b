import * as v from "valibot";
import { PathSchema, PositiveSchema, TextSchema, WholeNumberSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { appFlags, backendFlag, configFlags, optional, replayFlags, toggle } from "./flags.ts";
import { junitFlag, removeOldReport } from "./junit-flag.ts";

export default defineCommand({
  name: "suite",
  summary: "Run many Journeys, on one device or several, and write one report",
  input: v.strictObject({
    paths: optional(v.array(PathSchema), "Journeys, or folders of them (default: .taphound/journeys)"),
    tag: optional(v.array(TextSchema), "Run only Journeys that have one of these tags"),
    excludeTag: optional(v.array(TextSchema), "Leave out Journeys that have this tag"),
    changed: optional(
      TextSchema,
      "Run only the Journeys that the changes since this git branch or commit can affect. Alone, it means those not yet committed",
    ),
    list: toggle("Only list the selected Journeys"),
    shard: optional(TextSchema, "Run one part of the selection, as I/N, such as 2/4"),
    repeat: optional(
      v.pipe(PositiveSchema, v.maxValue(1_000, "must be at most 1000")),
      "Run each Journey this many times; every time must pass",
    ),
    retries: optional(
      v.pipe(WholeNumberSchema, v.maxValue(10, "must be at most 10")),
      "Run a failed Journey again, this many times at most, but never after a crash or an ANR; a pass is then flaky",
    ),
    bail: toggle("Begin nothing more once a Journey has failed"),
    device: optional(v.array(TextSchema), "A device's serial (default: ANDROID_SERIAL, or the only one)"),
    allDevices: toggle("Use every device that is online"),
    ...backendFlag,
    ...configFlags,
    ...appFlags,
    ...replayFlags,
    ...junitFlag,
  }),
  positionals: ["paths"],
  alone: { changed: "HEAD" },
  examples: [
    "taphound suite",
    "taphound suite --changed origin/main --list",
    "taphound suite --tag smoke --all-devices --junit junit.xml",
    "taphound suite .taphound/journeys/search.json --repeat 20",
    "taphound suite --shard 2/4 --retries 1 --json",
  ],
  sideEffect: "local_files",
  destructive: true,
  beforeChecks: removeOldReport,
  run: async (input, context) => (await import("../suite/suite.ts")).runSuite(input, context),
  render: async (answer) => (await import("../suite/answer.ts")).render(answer),
});

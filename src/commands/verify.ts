import * as v from "valibot";
import { Failure } from "../platform/failure.ts";
import { PathSchema } from "../platform/fields.ts";
import { defineCommand } from "./command.ts";
import { appFlags, configFlags, deviceFlags, replayFlags, required } from "./flags.ts";
import { junitFlag, removeOldReport } from "./junit-flag.ts";

export default defineCommand({
  name: "verify",
  summary: "Replay a Journey on a device, and give a verdict with evidence",
  input: v.strictObject({
    journey: required(PathSchema, "The Journey's file; the flag's name may be left out. `suite` runs several"),
    ...configFlags,
    ...deviceFlags,
    ...appFlags,
    ...replayFlags,
    ...junitFlag,
  }),
  bare: "journey",
  examples: [
    "taphound verify .taphound/journeys/search.json",
    "taphound verify search.json --package com.example.shop",
    "taphound verify --journey .taphound/journeys/search.json --apk app/build/outputs/apk/debug/app-debug.apk --json",
  ],
  sideEffect: "local_files",
  destructive: true,
  beforeChecks: removeOldReport,
  async run(input, context) {
    if (/^(-$|\s*\{\s*"|\s*\[\s*\{)/.test(input.journey)) {
      throw new Failure("CONFIG_INVALID", "`verify` takes a Journey's file, not JSON text or standard input.", {
        hint: "Give the steps to `taphound do --launch`, which takes both, and with --save writes the file.",
      });
    }
    return (await import("../replay/run/verify.ts")).verify(input, context);
  },
  render: async ({ report }) => (await import("../report/summary.ts")).summarize(report),
  image: ({ exitCode, report: { artifacts } }) =>
    exitCode !== 0 && artifacts.screenshot ? `${artifacts.directory}/${artifacts.screenshot}` : undefined,
});

import * as v from "valibot";
import { defineCommand } from "./command.ts";
import { optional, toggle } from "./flags.ts";

function between(min: number, max: number) {
  const message = `must be a whole number from ${min} to ${max}`;
  return v.pipe(v.number(), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

export default defineCommand({
  name: "virtual-device",
  summary: "Run a simulated Android device with a shop app, until interrupted",
  input: v.strictObject({
    count: optional(between(1, 64), "How many devices (default: 1)"),
    port: optional(between(0, 65_535), "The adb server's port (default: any free one)"),
    api: optional(between(26, 36), "The API level (default: 34)"),
    phone: toggle("Pass for a phone, not an emulator"),
    profile: optional(
      v.picklist(["instant", "emulator", "slow", "remote"]),
      "The modelled latencies (default: emulator)",
    ),
    seed: optional(between(0, 2 ** 31 - 1), "Vary the latencies, repeatably"),
    fault: optional(v.array(v.string()), "A fault of the device, as NAME, or NAME:N to strike at the Nth touch"),
    bug: optional(v.array(v.string()), "A bug to plant in the shop app"),
    appium: toggle("Also run a stand-in Appium server"),
    trace: optional(v.string(), "Write what really happens to this file, as JSON lines"),
  }),
  examples: ["taphound virtual-device", "taphound virtual-device --api 28 --fault crash:3 --trace trace.jsonl"],
  sideEffect: "local_files",
  cliOnly: true,
  async run(input, context) {
    const { serve } = await import("../virtual/serve.ts");
    const stopped = await serve(input, context, (ready) => {
      const answer = { status: "ready", exitCode: 0 as const, ...ready };
      context.answerEarly?.(answer);
    });
    return { status: "stopped", exitCode: 0 as const, ...stopped };
  },
  render: ({ serials }) => `Stopped ${serials.join(", ")}.`,
});

// The real command line with one more command, which misbehaves on request.
import process from "node:process";
import * as v from "valibot";
import { catalogue } from "../../src/commands/list.ts";
import { Failure } from "../../src/platform/failure.ts";

const aborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

async function untilStopped({ signal, progress }, answer) {
  setInterval(() => {}, 1000);
  progress("waiting");
  await aborted(signal);
  await Bun.sleep(20);
  progress("cleaned up");
  return answer;
}

const BEHAVIOURS = {
  echo: (_, input) => ({ exitCode: 0, input }),
  large: () => ({ exitCode: 1, text: "é".repeat(3_000_000) }),
  stdin: async ({ readStdin }) => ({ exitCode: 0, text: await readStdin() }),
  escapes({ progress }) {
    progress("\x1b[2Jprogress", "pass");
    return { exitCode: 0, text: "\x1b]0;title\x07" };
  },
  fail() {
    throw new Failure("DEVICE_BUSY", "Busy.");
  },
  bug: () => undefined.field,
  circular() {
    const answer = { exitCode: 0 };
    answer.self = answer;
    return answer;
  },
  forget: () => new Promise(() => {}),
  "throw-later"(context) {
    setTimeout(() => undefined.field);
    return untilStopped(context, { exitCode: 0 });
  },
  "reject-later"(context) {
    setTimeout(() => Promise.reject(new Error("stray")));
    return untilStopped(context, { exitCode: 0 });
  },
  "blame-app": (context) => untilStopped(context, { exitCode: 1 }),
  report: (context) => untilStopped(context, { exitCode: 4, reportPath: "report.json" }),
  hang: (context) => untilStopped(context, new Promise(() => {})),
  async ask({ ask }) {
    const secret = await ask.text("Password?", { secret: true });
    const choice = await ask.select(
      "Size?",
      [1, 2].map((value) => ({ label: `size ${value}`, value })),
    );
    return { exitCode: 0, length: secret.length, choice, sure: await ask.confirm("Sure?") };
  },
};

const flags = {
  moduleId: v.optional(v.array(v.string())),
  count: v.optional(v.pipe(v.number(), v.integer("must be a whole number"))),
  force: v.optional(v.boolean()),
  mode: v.optional(v.picklist(["fast", "careful"])),
  note: v.optional(v.string()),
  locator: v.optional(v.strictObject({ text: v.string() })),
};
const shared = { summary: "Probe", examples: [], sideEffect: "none" };

catalogue.push(
  {
    ...shared,
    name: "probe",
    input: v.strictObject({ behaviour: v.string(), files: v.optional(v.array(v.string())), ...flags }),
    positionals: ["behaviour", "files"],
    run: async ({ behaviour, ...input }, context) => BEHAVIOURS[behaviour](context, input),
  },
  {
    ...shared,
    name: "generation probe",
    badValueCode: "CONTEXT_INVALID",
    input: v.strictObject(flags),
    run: async (input) => ({ exitCode: 0, input }),
  },
);

const { runCli } = await import("../../src/cli/run.ts");
process.exit(await runCli(process.argv.slice(2)));

import { cpus, loadavg } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, tempFolder } from "../support/cli.ts";
import { PEER } from "./agent-device.ts";
import { footprint } from "./footprint.ts";
import { masking } from "./masking.ts";
import { timed, Unavailable } from "./measure.ts";
import { printTable, progress } from "./output.ts";
import { dumpRace, race } from "./race.ts";
import { scale } from "./scale.ts";
import { agentStep } from "./step.ts";
import { suiteScaling } from "./suite-scaling.ts";

const PARTS = {
  emulator: { about: "verify beside agent-device", runs: 3, measure: (options) => race("emulator", options) },
  phone: { about: "the same on a phone", runs: 3, measure: (options) => race("phone", options) },
  remote: { about: "the same on a remote phone", runs: 3, measure: (options) => race("remote", options) },
  slow: { about: "the same on the slow profile", runs: 1, measure: (options) => race("slow", options) },
  dump: { about: "verify on system-uiautomator beside a plain loop", runs: 1, measure: dumpRace },
  step: { about: "do and generation step beside one agent-device batch", runs: 3, measure: agentStep },
  footprint: { about: "start-up and peak memory beside agent-device", runs: 3, measure: footprint },
  scale: { about: "commands on small and large inputs, through the binary, MCP and Deno", runs: 1, measure: scale },
  masking: { about: "masking ten secrets in 10 MB of log", runs: 5, measure: masking },
  suite: { about: "200 Journeys on one device and on four; only when named", runs: 1, measure: suiteScaling },
};

const USAGE = `bun run bench [PART...] [--runs N] [--only PATTERN] [--binary PATH]

${Object.entries(PARTS)
  .map(([name, { about, runs }]) => `  ${name.padEnd(10)} ${about} (runs: ${runs})`)
  .join("\n")}

  --runs     Take the median of this many runs.
  --only     Only the Journeys of a race, or the workloads of scale, whose name matches this regular expression.
  --binary   Measure this binary, rather than building one.

agent-device needs adb on PATH, and Node ${PEER.engines.node} on PATH or named by BENCH_NODE.
Tables go to stdout. The exit code is 1 if a part could not be measured; a missed target is only reported.`;

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    const text = { type: "string" } as const;
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { runs: text, only: text, binary: text, help: { type: "boolean" } },
    });
    const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
    if (unknown) refuse(`There is no part named ${unknown}.`);
    if (values.runs !== undefined && !/^[1-9]\d*$/.test(values.runs)) refuse("--runs takes a whole number from 1.");
    const parts = positionals.length > 0 ? positionals : Object.keys(PARTS).filter((name) => name !== "suite");
    return { ...values, parts, only: new RegExp(values.only ?? "") };
  } catch (error) {
    return refuse(error.message);
  }
}

const { parts, runs, only, help, binary: given } = readArguments();
if (help) {
  console.log(USAGE);
  process.exit(0);
}

using folder = tempFolder();
const binary = given ? resolve(given) : join(folder.path, "taphound");
if (!given) await timed([process.execPath, "build.ts", "--outfile", binary], { cwd: ROOT, env: process.env });

console.log(`# TapHound's benchmark

${cpus().length} × ${cpus()[0].model}, ${process.platform}, load ${loadavg()[0].toFixed(1)}; Bun ${Bun.version}, agent-device ${PEER.version}.
Every device is virtual, and its latencies are modelled.`);

const targets = [];
for (const name of parts) {
  const start = performance.now();
  try {
    targets.push(...(await PARTS[name].measure({ binary, only, runs: Number(runs ?? PARTS[name].runs) })));
  } catch (error) {
    console.log(`\n## ${name}: ${error instanceof Unavailable ? "not run" : "failed"}\n\n${error.message}`);
    process.exitCode = 1;
  }
  progress(`${name} took ${Math.round((performance.now() - start) / 1000)} s`);
}
if (targets.length > 0) printTable("Targets", targets);

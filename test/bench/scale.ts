// Commands on an input and on one ten times as large, through each front end. The device has no latencies here.
import { tempFolder } from "../support/cli.ts";
import { startTestDevice } from "../support/virtual.ts";
import { frontsOf } from "./fronts.ts";
import { matching, medians, requireMemoryTools } from "./measure.ts";
import { printTable, progress, target } from "./output.ts";
import { WORKLOADS } from "./workloads.ts";

const GROWTH = 10;
const LIMIT = 12;

/** Gives each command's samples, by front end. */
async function measure(workload, size, fronts, runs) {
  await using virtual = await startTestDevice({ profile: "instant", ...workload.device?.(size) });
  using project = tempFolder();
  const options = { cwd: project.path, env: virtual.env };
  const untimed = async (name, input = {}, more = {}) =>
    (await fronts.binary(name, input, { ...options, ...more })).answer;
  const script = await workload.fill(project, size, untimed);
  const samples = {};
  for (let round = 0; round < runs; round++) {
    for (const [front, call] of Object.entries(fronts).filter(([, call]) => call)) {
      progress(`${size} ${workload.unit}, ${front}`);
      const run = async (name, input = {}, label = name) => {
        const { answer, ...cost } = await call(name, input, options);
        samples[label] ??= {};
        if (cost.ms) samples[label][front] = [...(samples[label][front] ?? []), cost];
        return answer;
      };
      await script(Object.assign(run, { untimed }));
    }
  }
  return samples;
}

export async function scale({ binary, runs, only }) {
  requireMemoryTools();
  const fronts = frontsOf(binary);
  const targets = [];
  for (const workload of matching(WORKLOADS, only)) {
    const small = await measure(workload, workload.size, fronts, runs);
    const large = await measure(workload, workload.size * GROWTH, fronts, runs);
    const ratios = [];
    const rows = Object.keys(small).map((label) => {
      const cell = (front, field, what) => {
        if (!small[label][front]) return fronts[front] ? "not served" : "not installed";
        const [from, to] = [small, large].map((samples) => medians(samples[label][front])[field]);
        ratios.push({ ratio: to / from, name: `${label}, ${front}, ${what}` });
        return `${Math.round(from)} → ${Math.round(to)} (×${(to / from).toFixed(1)})`;
      };
      const costs = Object.keys(fronts).flatMap((front) => [
        [`${front}, ms`, cell(front, "ms", "time")],
        ...(front === "binary" ? [["its CPU, ms", cell(front, "cpuMs", "CPU time")]] : []),
        [`${front}, MB`, cell(front, "megabytes", "memory")],
      ]);
      return { Command: `\`${label}\``, ...Object.fromEntries(costs) };
    });
    printTable(`${workload.size} → ${workload.size * GROWTH} ${workload.unit}, median of ${runs}`, rows);
    const [worst] = ratios.toSorted((a, b) => b.ratio - a.ratio);
    targets.push(target(`Ten times the ${workload.unit}: the worst growth (${worst.name})`, worst.ratio, LIMIT));
  }
  return targets;
}

import { existsSync, readFileSync } from "node:fs";
import { tempFolder } from "../support/cli.ts";

const GNU_TIME = "/usr/bin/time";
export const LIMIT_MS = 600_000;

/** Says that a measurement cannot be made, and what it lacks. */
export class Unavailable extends Error {}

/** Runs a command to its end, and fails unless it ends with `exitCode`. Times are in milliseconds. */
export async function timed(command, { cwd, env, exitCode = 0 }) {
  const start = performance.now();
  const child = Bun.spawn(command, { cwd, env, stdin: "ignore", stderr: "pipe", timeout: LIMIT_MS });
  const [exited, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
  const ms = performance.now() - start;
  if (exited !== exitCode) {
    throw new Error(`${command.join(" ").slice(0, 200)} exited with ${exited}: ${(stdout + stderr).slice(0, 800)}`);
  }
  return { stdout, ms, cpuMs: Number(child.resourceUsage().cpuTime.total) / 1000 };
}

export function requireMemoryTools() {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) {
    throw new Unavailable(`Measuring memory needs Linux and GNU time (${GNU_TIME}).`);
  }
}

/** As `timed`, with the peak resident size. A child of this process would inherit this process's peak; time's does not. */
export async function weighed(command, options) {
  using folder = tempFolder();
  const file = folder.write("peak", "");
  const result = await timed([GNU_TIME, "--quiet", "--format=%M", `--output=${file}`, ...command], options);
  return { ...result, megabytes: Number(readFileSync(file, "utf8")) / 1024 };
}

/** The peak resident size so far of a process that still runs. */
export function peakMegabytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** Measures each contestant in turn, `runs` times over, so that a busy moment falls on all of them. */
export async function interleave(runs, measurements) {
  const samples = measurements.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, measure] of measurements.entries()) samples[at].push(await measure());
  }
  return samples;
}

export function matching(cases, only) {
  const chosen = cases.filter(({ name }) => only.test(name));
  if (chosen.length > 0) return chosen;
  throw new Unavailable(`--only matches none of ${cases.map(({ name }) => name).join(", ")}.`);
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median of each numeric field. */
export function medians(samples) {
  const fields = Object.keys(samples[0]).filter((field) => typeof samples[0][field] === "number");
  return Object.fromEntries(fields.map((field) => [field, median(samples.map((sample) => sample[field]))]));
}

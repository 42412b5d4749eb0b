import { parseArgs } from "node:util";
import { describeResult, describeTrace } from "./describe.ts";
import { planOf } from "./plan.ts";
import { soak } from "./soak.ts";
import { sweepPlans, sweepTally } from "./sweep.ts";
import { soakTally } from "./tally.ts";

const USAGE = `bun run soak [--runs N] [--from SEED] [--seed N]... [--repeat N] [--jobs N] [--bail]
bun run soak sweep [--repeat N] [--jobs N] [--bail]`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "200" },
    from: { type: "string", default: "1" },
    seed: { type: "string", multiple: true },
    repeat: { type: "string", default: "1" },
    jobs: { type: "string", default: "48" },
    bail: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (values.help) {
  console.log(USAGE);
  process.exit(0);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function whole(flag, text = values[flag]) {
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : refuse(`--${flag} must be a whole number from 1, not "${text}".`);
}

const command = positionals.join(" ");
if (command !== "" && command !== "sweep") refuse(`The only command is "sweep", not "${command}".`);
const seeds =
  values.seed?.map((seed) => whole("seed", seed)) ??
  Array.from({ length: whole("runs") }, (_, at) => whole("from") + at);
const [chosen, tally] = command === "sweep" ? [sweepPlans(), sweepTally()] : [seeds.map(planOf), soakTally()];
const plans = chosen.flatMap((plan) => Array(whole("repeat")).fill(plan));
const failing = [];
const begun = performance.now();
let runs = 0;

await soak(plans, whole("jobs"), (result) => {
  const failed = result.findings.length > 0;
  tally.add(result);
  if (failed) failing.push(result.plan.seed);
  // Timing is real, so a failure may not come again: its trace is printed the first time.
  if (failed || plans.length === 1) console.log(`${describeResult(result)}\n${describeTrace(result)}\n`);
  if (++runs % 100 === 0) console.error(`${runs} of ${plans.length} runs, ${failing.length} failing`);
  return !(values.bail && failed);
});

tally.print();
console.log(`${failing.length} of ${runs} runs had a finding, in ${Math.round((performance.now() - begun) / 1000)} s.`);
if (failing.some(Boolean))
  console.log(`To run them again: bun run soak --seed ${[...new Set(failing)].join(" --seed ")}`);
process.exit(failing.length > 0 ? 1 : 0);

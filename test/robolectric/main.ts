import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { taphound, tempFolder } from "../support/cli.ts";
import { API_LEVELS, buildRig } from "./build.ts";
import { CASES } from "./cases.ts";
import { PACKAGE, startAndroid } from "./device.ts";

const JOURNEYS = join(import.meta.dirname, "journeys");
/** A twin's last expectations never come true, so it need not wait the usual 10 s for them. */
const TWIN_WAITS_MS = 1_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    api: { type: "string", multiple: true },
    repeat: { type: "string", default: "1" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(
    "bun run robolectric [--api N]... [--repeat N] [NAME...]\n\nThe names are those of test/robolectric/journeys.",
  );
  process.exit();
}
const names = positionals.length > 0 ? positionals : readdirSync(JOURNEYS).map((file) => basename(file, ".json"));
const tally = { passed: 0, failed: 0 };

function twinOf(journey, { step = journey.steps.length - 1, change }) {
  const steps = journey.steps.with(step, { ...journey.steps[step], ...change });
  const last = steps.at(-1);
  const expect = last.expect && [last.expect].flat().map((each) => ({ ...each, timeoutMs: TWIN_WAITS_MS }));
  return { ...journey, steps: steps.with(-1, { ...last, expect }) };
}

/** Runs a Journey, and holds its verdict and the Views' state against what is wanted. */
async function judge(label: string, android, journey, read, wanted) {
  const project = tempFolder({
    ".taphound/config.json": { version: 1, run: { packageName: PACKAGE, activity: ".ApiDemos" } },
    "journey.json": journey,
  });
  const began = performance.now();
  const { exitCode, stdout } = await taphound(
    ["verify", "--journey", "journey.json", "--backend", "driver", "--json"],
    {
      cwd: project.path,
      env: android.env,
    },
  );
  const answer = JSON.parse(stdout);
  const failure = answer.report?.primaryFailure ?? answer.failure;
  const truth = await android.truth();
  const verdict = failure ? `${exitCode} ${failure.code} at step ${failure.stepIndex}` : `${exitCode}`;
  const got = { verdict, leaves: read(truth) };
  const isRight = isDeepStrictEqual(got, wanted);
  tally[isRight ? "passed" : "failed"]++;
  console.log(`${isRight ? "ok  " : "FAIL"} ${label} (${((performance.now() - began) / 1000).toFixed(1)} s)`);
  if (isRight) return project[Symbol.dispose]();
  project.write("truth.json", truth);
  const lines = [`wanted ${JSON.stringify(wanted)}`, `got    ${JSON.stringify(got)}`, failure?.message, project.path];
  for (const line of lines.filter(Boolean)) console.log(`     ${line}`);
}

async function runLevel(api: number, command: string[]) {
  await using android = await startAndroid(api, command);
  for (let round = 0; round < Number(options.repeat); round++) {
    for (const name of names) {
      const journey = JSON.parse(readFileSync(join(JOURNEYS, `${name}.json`), "utf8"));
      const { read, leaves, twin } = CASES[name];
      await judge(`API ${api} ${name}`, android, journey, read, { verdict: "0", leaves });
      const verdict = `1 ${twin.code ?? "EXPECT_ELEMENT_FAILED"} at step ${journey.steps.length - 1}`;
      await judge(`API ${api} ${name}, twin`, android, twinOf(journey, twin), read, { verdict, leaves: twin.leaves });
    }
  }
}

const commandFor = await buildRig();
await Promise.all((options.api?.map(Number) ?? API_LEVELS).map((api) => runLevel(api, commandFor(api))));
console.log(`robolectric: ${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = Number(tally.failed > 0 || tally.passed === 0);

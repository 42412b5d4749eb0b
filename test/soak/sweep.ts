// The sweep: a row moves a set time after it loads, and is clicked as soon as it can be.
import { PROFILES } from "../../src/virtual/options.ts";
import { EVERY_ADB_BACKEND } from "../support/journeys.ts";
import { launchOf } from "./combine.ts";
import { withDefaults } from "./journeys.ts";
import { plainProject } from "./project.ts";
import { pickupAtOnce } from "./shop-steps.ts";

const DELAYS_MS = Array.from({ length: 41 }, (_, at) => at * 10);

/** When a banner pushes the rows down, the first row's place is taken by no control, and the second's by another row. */
const ROWS = ["Bergen", "Oslo"];

/** The plans have no seed, so that no latency varies and the delay alone decides. */
export function sweepPlans() {
  const planFor = (profile, backend, row, delayMs) => {
    const journey = withDefaults({ name: `click ${row}`, isTrue: true, ...pickupAtOnce(row, () => delayMs) });
    const { name, steps } = journey;
    const project = plainProject(
      name,
      launchOf(journey),
      steps.map(({ fields }) => fields),
    );
    return {
      name: `row moves at ${delayMs} ms`,
      journey,
      steps,
      project,
      backend,
      profile,
      api: 34,
      features: [],
      faults: [],
    };
  };
  return DELAYS_MS.flatMap((delayMs) =>
    PROFILES.flatMap((profile) =>
      EVERY_ADB_BACKEND.flatMap((backend) => ROWS.map((row) => planFor(profile, backend, row, delayMs))),
    ),
  );
}

/** Counts results by profile and backend. */
export function sweepTally() {
  const rows = {};
  return {
    add({ plan, run, findings }) {
      const kinds = new Set(findings.map(({ kind }) => kind));
      const counted = {
        runs: true,
        "right taps": run.truth.texts.pickup_choice === plan.journey.goal.texts.pickup_choice,
        "exits 3": run.exitCode === 3,
        "false passes": kinds.delete("false pass"),
        "healthy apps blamed": kinds.delete("healthy app blamed"),
        "other findings": kinds.size > 0,
      };
      const name = `${plan.profile}, ${plan.backend}`;
      rows[name] ??= {};
      for (const [column, holds] of Object.entries(counted))
        rows[name][column] = (rows[name][column] ?? 0) + Number(holds);
    },
    print: () => console.table(Object.fromEntries(Object.entries(rows).sort(([a], [b]) => a.localeCompare(b)))),
  };
}

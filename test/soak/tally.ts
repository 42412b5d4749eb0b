// The soak's summary: how many runs met each condition, and how many had each finding.
import { APART, FINDINGS } from "./judge.ts";
import { BACKENDS, FEATURES } from "./plan.ts";

const FACTS = {
  runs: () => true,
  ...Object.fromEntries(BACKENDS.map((backend) => [backend, ({ plan }) => plan.backend === backend])),
  "read by the driver": ({ run }) => run.report?.environment.uiBackend?.id === "driver",
  "on a phone": ({ plan }) => plan.phone,
  "with faults": ({ plan }) => plan.faults.length > 0,
  "app paused": ({ run }) => run.trace.some(({ kind }) => kind === "pause"),
  "false Journey": ({ plan }) => !plan.journey.isTrue,
  "bug planted": ({ plan }) => plan.bug,
  "bug showed": ({ run }) => run.trace.some(({ kind }) => kind === "bug"),
  ...Object.fromEntries([0, 1, 3].map((code) => [`exit ${code}`, ({ run }) => run.exitCode === code])),
};

export function soakTally() {
  const counts = new Map();
  return {
    add(result) {
      const facts = Object.keys(FACTS).filter((name) => FACTS[name](result));
      const kinds = new Set(result.findings.map(({ kind }) => kind));
      for (const name of [...facts, ...result.plan.features, ...result.apart, ...kinds])
        counts.set(name, (counts.get(name) ?? 0) + 1);
    },
    print() {
      const sections = {
        Runs: Object.keys(FACTS),
        Features: FEATURES,
        "Counted apart": Object.values(APART),
        Findings: FINDINGS,
      };
      for (const [title, names] of Object.entries(sections)) {
        console.log(title);
        for (const name of names) console.log(`${String(counts.get(name) ?? 0).padStart(6)}  ${name}`);
      }
    },
  };
}

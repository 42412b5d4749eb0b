import { judge } from "./judge.ts";
import { runPlan } from "./run.ts";

/** Runs and judges the plans, `jobs` at a time. Once `onResult` returns false, no further run starts. */
export async function soak(plans, jobs, onResult) {
  const queue = [...plans];
  const work = async (_, worker) => {
    // Starting is the costly part of a run, so the workers do not all start at once.
    await Bun.sleep(worker * 150);
    while (queue.length > 0) {
      const plan = queue.shift();
      const run = await runPlan(plan);
      if (onResult({ plan, run, ...judge(plan, run) }) === false) queue.length = 0;
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, queue.length) }, work));
}

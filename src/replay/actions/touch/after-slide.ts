import { maySlide } from "../../rules/slide.ts";
import type { Timeline } from "../../rules/timeline.ts";
import { ready } from "../../step/await-ready.ts";
import type { StepRun } from "../../step/step-run.ts";

/** What `find` gives for a gesture. If that lies in a window that has only just come, it is found again after the slide. */
export async function afterSlide<T extends { seen: Timeline }>(run: StepRun, find: () => Promise<T>): Promise<T> {
  const found = await find();
  if (!maySlide(found.seen)) return found;
  await ready(run, (seen) => maySlide(seen) ?? seen);
  return find();
}

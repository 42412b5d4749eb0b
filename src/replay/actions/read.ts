import { dependsOnOrder } from "../../screen/locate.ts";
import { NotYet } from "../rules/not-yet.ts";
import { reading } from "../rules/read.ts";
import { givesUpSettling, isSettled, notSettled } from "../rules/settle.ts";
import type { Timeline } from "../rules/timeline.ts";
import { readyPastKeyboard } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";

/** Reads from a settled screen, since the text that shows first is often not the one that stays. */
export const read: Runner<"read"> = async (run) => {
  const { app, step, report } = run;
  const isSecret = app.values.isSecret(step.into);
  const textIn = reading(step, isSecret);
  let first: Timeline | undefined;
  report.locator = { status: "failed", fallbackUsed: false };
  const { text, seen } = await readyPastKeyboard(run, (seen) => {
    const text = textIn(seen.latest.screen);
    if (text instanceof NotYet) return text;
    first ??= seen;
    const mayGoOn = isSettled(seen) || (!dependsOnOrder(step.locator) && givesUpSettling(first.latest, seen));
    return mayGoOn ? { text, seen } : notSettled("before its text is read");
  });
  report.locator = { status: "found", fallbackUsed: false };
  await run.approval(seen.latest);
  if (!isSettled(seen)) run.note("The screen did not settle, so the text was read from a moving one.");
  app.values.set(step.into, text);
  if (!isSecret) report.kept = { variable: step.into, text };
  return { carriesOn: true };
};

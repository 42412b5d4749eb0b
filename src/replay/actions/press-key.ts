import { KEY_CODES, type KeyName } from "../../journey/actions/press-key.ts";
import { readyForBack, readyForKey } from "../rules/ready.ts";
import { ready } from "../step/await-ready.ts";
import type { StepRun } from "../step/step-run.ts";
import type { Runner } from "./runner.ts";

export const pressKey: Runner<"pressKey"> = (run) => press(run, run.step.key);

export async function press(run: StepRun, key: KeyName): Promise<void> {
  await run.act(await ready(run, key === "back" ? readyForBack : readyForKey), (input) => input.key(KEY_CODES[key]));
  if (key === "enter") run.changeLastAction({ pressedEnter: true });
}

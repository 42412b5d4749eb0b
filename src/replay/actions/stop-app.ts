import { stopOwnApp } from "../run/launch.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import { watchBeforeLeaving } from "./relaunch.ts";
import type { Runner } from "./runner.ts";

export const stopApp: Runner<"stopApp"> = async (run) => {
  const { app, step } = run;
  const seen = await readyToStartApp(run);
  await watchBeforeLeaving(app);
  await run.act(seen, () => stopOwnApp(app, step));
  run.changeLastAction({ before: undefined });
};

import { readyScreen } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";

export const wait: Runner<"wait"> = async (run) => {
  const { expect, giveUpAfterMs } = run.step;
  await readyScreen(run);
  if (giveUpAfterMs) return { settle: "wanted", giveUpAfterMs };
  return { settle: expect ? undefined : "required" };
};

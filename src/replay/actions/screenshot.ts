import { slug } from "../../platform/files.ts";
import { takeScreenshot } from "../run/screenshot.ts";
import { readyScreen } from "../step/await-ready.ts";
import { settle } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const screenshot: Runner<"screenshot"> = async (run) => {
  const { app, step } = run;
  await readyScreen(run);
  await settle(app.watch);
  const path = `screenshots/${run.id}-${slug(app.secrets.mask(step.name))}.png`;
  app.evidence.addPicture(path, await takeScreenshot(app));
  run.report.screenshotPath = path;
};

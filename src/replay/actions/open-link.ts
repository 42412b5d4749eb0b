import { VIEW } from "../../device/start.ts";
import { Failure } from "../../platform/failure.ts";
import { startAndAwaitFrame } from "../run/first-frame.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";

export const openLink: Runner<"openLink"> = async (run) => {
  const { packageName } = run.app;
  const { url } = run.step;
  const intent = { packageName, action: VIEW, data: url };
  const started = await run.act(await readyToStartApp(run), () => startAndAwaitFrame(run.app, intent));
  if (started.status !== "refused") return;
  throw new Failure("ACTION_FAILED", `${packageName} did not open ${url}: ${started.reason}`, {
    hint: "Check the link against the intent filters in the app's manifest.",
  });
};

import { startActivity } from "../../device/app.ts";
import { Failure } from "../../platform/failure.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";

export const openLink: Runner<"openLink"> = async (run) => {
  const { device, packageName, timeoutMs } = run.app;
  const { url } = run.step;
  const intent = { packageName, target: { url } };
  const refusal = await run.act(await readyToStartApp(run), () => startActivity(device.shell, intent, timeoutMs));
  if (!refusal) return;
  throw new Failure("ACTION_FAILED", `${packageName} did not open ${url}: ${refusal}`, {
    hint: "Check the link against the intent filters in the app's manifest.",
  });
};

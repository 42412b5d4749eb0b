import { launcherEntries, VIEW } from "../../device/start.ts";
import { Failure } from "../../platform/failure.ts";
import { ownEntries } from "../rules/launcher-entry.ts";
import { startAndAwaitFrame } from "../run/first-frame.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import { watchBeforeLeaving } from "./relaunch.ts";
import type { Runner } from "./runner.ts";

export const openApp: Runner<"openApp"> = async (run) => {
  const { app, otherApp: packageName } = run;
  const { url } = run.step;
  if (!packageName)
    throw new Failure("CONFIG_INVALID", "openApp needs `app`: a package other than the app under test.");
  const refused = (reason: string): Failure =>
    new Failure("APP_NOT_INSTALLED", `${packageName} did not open${url ? ` ${url}` : ""}: ${reason}`, {
      hint: "Install that app on this device, or correct the step's `app`.",
    });
  const [icon] = url ? [] : ownEntries(await launcherEntries(app.device.shell, packageName));
  if (!url && !icon) throw refused("it has no icon on this device.");
  const intent = { packageName, ...(icon ? { activity: icon.activity, launcher: true } : { action: VIEW, data: url }) };
  const seen = await readyToStartApp(run);
  await watchBeforeLeaving(app);
  const started = await run.act(seen, () => startAndAwaitFrame(app, intent));
  if (started.status === "refused") throw refused(started.reason);
};

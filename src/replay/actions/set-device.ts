import { putSharedFiles } from "../../device/changes/shared-files.ts";
import { applyDeviceSettings } from "../run/device-settings.ts";
import { startKilledApp, usualStart } from "../run/launch.ts";
import { changePermissions } from "../run/permissions.ts";
import { readProjectFiles } from "../run/project-files.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";

export const setDevice: Runner<"setDevice"> = async (run) => {
  const { app, step } = run;
  const files = readProjectFiles(app.options.project.root, step.files ?? []);
  const change = async (): Promise<boolean> => {
    await putSharedFiles(app.device, files);
    await applyDeviceSettings(app, step);
    return changePermissions(app, step.permissions, { putBack: true });
  };
  const wasKilled = await run.act(await readyToStartApp(run), async () => {
    const killed = await app.device.changing(change);
    if (killed) await startKilledApp(app, usualStart(app.launch));
    return killed;
  });
  if (wasKilled) run.changeLastAction({ before: undefined });
  return { carriesOn: run.handover.leftApp && !wasKilled };
};

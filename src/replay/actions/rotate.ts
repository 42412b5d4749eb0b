import { rotate as setOrientation } from "../../device/changes/rotation.ts";
import { NotYet } from "../rules/not-yet.ts";
import { readyScreen } from "../step/await-ready.ts";
import { waitFor } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const rotate: Runner<"rotate"> = async (run) => {
  const { device, watch, timeoutMs, changedSettings } = run.app;
  const { orientation } = run.step;
  await run.act(await readyScreen(run), async () => {
    changedSettings.push(...(await setOrientation(device, orientation)));
  });
  await waitFor(watch, timeoutMs, ({ latest }) => {
    const { width, height } = latest.screen.tree.display;
    if (width > height === (orientation === "landscape")) return undefined;
    return new NotYet("ACTION_FAILED", `the screen to turn to ${orientation}`, `it stays ${width}x${height}`, {
      hint: "The Activity may be locked to one orientation.",
    });
  });
};

import { expect, test } from "bun:test";
import { ADB_BACKENDS, click, id, open, says } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";

test.concurrent.each(ADB_BACKENDS)("on %s, a session sees and answers a system dialog and a popup", async (backend) => {
  await using rig = await inProcessRig({ faults: ["page-size-warning"] });
  const { systemWindows } = rig.device;
  rig.device.onEvent = ({ kind, id }) => kind === "tap" && id === "newsletter" && systemWindows.offerToSavePassword();
  await rig.start("--backend", backend);
  await rig.add(open("Options"), click(id("newsletter")));
  expect(rig.element("autofill_save_title").text).toBe("Save password?");
  await rig.add(click(id("autofill_save_no")), { action: "longClick", locator: id("tab_privacy") });
  await rig.add(click(id("tab_tip")), click(id("apply"), says("options_status", "Applied")));
  expect((await rig.finalize()).exitCode).toBe(0);
  const once = ["open_options", "newsletter", "autofill_save_no", "tab_tip", "apply"];
  expect(rig.tapped()).toEqual([...once, ...once]);
});

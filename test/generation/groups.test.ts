import { expect, test } from "bun:test";
import { HELPER } from "../../src/device/backends/resident/install.ts";
import { activity, click, id, open, says, wait } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";

const group = (when, ...steps) => ({ action: "group", when: { locator: id(when) }, steps });
const rotate = (orientation) => ({ action: "rotate", orientation });
const HOME = { action: "pressKey", key: "home" };

test.concurrent("a rotation in a group that ran outlasts the helper, and one in a skipped group does not count", async () => {
  await using rig = await inProcessRig();
  const expireHelper = async () => {
    await rig.virtual.shell(`am force-stop ${HELPER.packageName}`);
    expect(rig.device.truth().rotation).toBe(0);
  };
  await rig.start("--backend", "resident");
  await rig.add(open("Options"), group("newsletter", rotate("landscape")), group("nothing", rotate("portrait")));
  await expireHelper();
  await rig.add(wait(says("orientation", "Landscape")));

  // Here the groups' outcomes come from the replay.
  expect((await rig.do("undo", "--compact")).verdict).toBe("undone");
  await expireHelper();
  await rig.add(wait(says("orientation", "Landscape")));
  expect((await rig.do("archive")).verdict).toBe("archived");
  expect(rig.device.truth().rotation).toBe(0);
});

test.concurrent("a group that ends in the Home key leaves the app on purpose", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  const skipped = await rig.add(open("Options"), group("nothing", HOME));
  expect(skipped.step.activity.after).toBe(activity("Options"));
  const left = await rig.add(group("newsletter", click(id("newsletter")), HOME));
  expect(left.step.activity).toEqual({ before: activity("Options") });
  expect((await rig.propose({ action: "back" })).failure.hint).toContain("bring the app back with `relaunch`");
  const back = await rig.add({ action: "relaunch", keepRunning: true });
  expect(back.step.activity).toEqual({ after: activity("Options") });
  expect((await rig.finalize()).verdict).toBe("verified");
});

test.concurrent("a group that ends in a relaunch is stored with the screen after the splash", async () => {
  await using rig = await inProcessRig({ profile: "emulator" });
  await rig.start();
  const { step } = await rig.add(group("home_title", { action: "relaunch" }));
  expect(step.activity.after).toBe(activity("Home"));
});

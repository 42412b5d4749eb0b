import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../support/cli.ts";
import { id, says, sees, wait } from "../support/journeys.ts";
import { POSTCARD, postcardRig, stateOf } from "../support/postcard.ts";

const soon = (resourceId, text) => sees(id(resourceId), { text, timeoutMs: 300 });

describe.concurrent("where the app starts", () => {
  const SEND = { action: "android.intent.action.SEND", type: "text/plain" };
  const share = { intent: SEND, extras: { "android.intent.extra.TEXT": "It's $HOME" } };

  test("launch.activity holds for a relaunch too, which may send an intent", async () => {
    await using rig = await postcardRig();
    const { verdict } = await rig.verify({
      launch: { activity: ".WriteActivity" },
      steps: [
        wait(says("message", "Nothing yet")),
        { action: "relaunch", expect: says("title", "Write") },
        { action: "relaunch", keepRunning: true, ...share, expect: says("message", "It's $HOME") },
      ],
    });
    expect(verdict).toBe("passed");
    const write = { activity: `${POSTCARD}.WriteActivity` };
    expect(rig.device.events("launch")).toMatchObject([write, write, { ...write, ...SEND }]);
  });

  test("launch.intent fails on an app that drops what was shared", async () => {
    await using rig = await postcardRig({ bugs: ["ignored-extras"] });
    const { verdict } = await rig.verify({ launch: share, steps: [wait(soon("message", "It's $HOME"))] });
    expect(verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED: .*Nothing yet/);
  });

  test.each([
    [{ activity: ".PrivateActivity" }, "not exported", "android:exported"],
    [{ intent: { ...SEND, type: "image/png" } }, "unable to resolve", "needs a filter"],
  ])("%j, which the app does not take, is its failure", async (launch, reason, hint) => {
    await using rig = await postcardRig();
    const { verdict, failure } = await rig.verify({ launch, steps: [wait()] });
    expect(verdict).toMatch(new RegExp(`^1 APP_LAUNCH_FAILED: .*${reason}`));
    expect(failure.hint).toContain(hint);
  });
});

describe.concurrent("launch.files", () => {
  const DATA = `/data/user/0/${POSTCARD}`;
  const CAT = { from: "fixtures/cat.jpg", to: "/sdcard/Pictures/Trip/Ada's #1 cat.jpg" };
  const USER = { from: "fixtures/user.xml", to: "shared_prefs/user.xml" };
  const preferences = (name) => `<map><string name="sender">${name}</string></map>`;

  async function rigWithFiles(options = {}) {
    const rig = await postcardRig(options);
    rig.project.write(CAT.from, Buffer.from([0xff, 0xd8, 0, 0x1a, 0x0d, 0x0a]));
    rig.project.write(USER.from, preferences("Ada"));
    return rig;
  }

  test.each([26, 34])(
    "reach the gallery and the app's data, and leave shared storage as it was (API %d)",
    async (api) => {
      await using rig = await rigWithFiles({ api });
      rig.device.files.write(`${DATA}/${USER.to}.bak`, preferences("Old"));
      const found = stateOf(rig.device);
      const seeded = [says("sender", "From Ada"), soon("photos", "Ada's #1 cat.jpg")];
      const { verdict } = await rig.verify({
        launch: { files: [CAT, USER] },
        steps: [wait(seeded), { action: "relaunch", clearState: true, expect: seeded }],
      });
      expect(verdict).toBe("passed");
      expect(stateOf(rig.device)).toEqual(found);
    },
  );

  test("fail an app that does not read them", async () => {
    await using rig = await rigWithFiles({ bugs: ["ignored-state"] });
    const { verdict } = await rig.verify({ launch: { files: [USER] }, steps: [wait(soon("sender", "From Ada"))] });
    expect(verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED: .*From nobody/);
  });

  test("neither overwrite nor remove what the user has, and wipe nothing for a run that cannot begin", async () => {
    await using rig = await rigWithFiles();
    const { files } = rig.device;
    const [same, other] = ["/sdcard/Pictures/same.xml", "/sdcard/Pictures/other.jpg"];
    files.write(same, preferences("Ada"));
    files.write(other, "the user's own");
    const launch = { clearState: true, files: [CAT, { ...USER, to: same }, { ...CAT, to: other }] };
    const { verdict } = await rig.verify({ launch, steps: [wait()] });
    expect(verdict).toMatch(/^3 DEVICE_UNSUPPORTED: .*other\.jpg.* something else is there/);
    expect(files.list("/sdcard/Pictures")).toEqual(["other.jpg", "same.xml"]);
    expect(String(files.read(other))).toBe("the user's own");
    expect(rig.device.events("clear")).toEqual([]);
  });

  test("cannot go into an app that is not debuggable", async () => {
    await using rig = await rigWithFiles({ config: { run: { packageName: "com.example.shop" } } });
    const { verdict } = await rig.verify({ launch: { clearState: true, files: [USER] }, steps: [wait()] });
    expect(verdict).toMatch(/^3 DEVICE_UNSUPPORTED: .*package not debuggable/);
    expect(rig.device.events("clear")).toEqual([]);
  });

  test("come only from inside the project, which is known before the device is touched", async () => {
    await using rig = await rigWithFiles();
    using outside = tempFolder({ "key.txt": "private" });
    symlinkSync(outside.path, join(rig.project.path, "linked"));
    const refusals = {
      "linked/key.txt": "leads outside the project",
      "gone.jpg": "does not exist",
      fixtures: "is not a file",
    };
    for (const [from, problem] of Object.entries(refusals)) {
      const { verdict } = await rig.verify([wait(), { action: "setDevice", files: [{ ...CAT, from }] }]);
      expect(verdict).toBe(`2 CONFIG_INVALID: steps.1.files.0.from: ${from} ${problem}.`);
    }
    expect(rig.device.events("service")).toEqual([]);
  });
});

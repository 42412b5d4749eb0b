import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { answerOf } from "../support/cli.ts";
import { ADB_BACKENDS, click, id, open, says, shopRig, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

const LANDSCAPE = { action: "rotate", orientation: "landscape" };
const UPRIGHT = [open("Options"), wait(says("orientation", "Portrait"))];

const rotationOf = ({ device }) =>
  ["user_rotation", "accelerometer_rotation"].map((name) => device.settings.get(`system/${name}`));

function journalOf({ virtual, device }) {
  const folder = join(virtual.home, "devices", `127-0-0-1-${virtual.env.ANDROID_ADB_SERVER_PORT}_${device.serial}`);
  mkdirSync(folder, { recursive: true });
  return join(folder, "leftovers.json");
}

describe.concurrent.each(ADB_BACKENDS)("on %s", (backend) => {
  test("a device that refuses to rotate is exit 3 with its message, and the next run is not affected", async () => {
    await using rig = await shopRig({ backend, faults: ["settings-refused"] });
    const { verdict, report } = await rig.verify([open("Options"), LANDSCAPE]);
    expect(verdict).toMatch(
      /^3 DEVICE_UNAVAILABLE: `cmd settings` failed .*exit 255.*SecurityException.*WRITE_SETTINGS$/,
    );
    expect(report.notes.join()).not.toContain("could not put back");
    expect((await rig.verify(UPRIGHT)).verdict).toBe("passed");
  });

  test("what version 0.1.0 noted before it was killed is undone before the app starts", async () => {
    await using rig = await shopRig({ backend });
    await rig.virtual.shell("settings put system accelerometer_rotation 0; settings put system user_rotation 1");
    await rig.virtual.adb("forward", "tcp:0", "tcp:23456");
    const rotation = '"rotation":{"user_rotation":"0","accelerometer_rotation":"1"}';
    writeFileSync(journalOf(rig), `{"helperPort":23456,"warm":true,${rotation}}`);
    expect((await rig.verify(UPRIGHT)).verdict).toBe("passed");
    expect(rotationOf(rig)).toEqual(["0", "1"]);
    expect(rig.device.truth().forwards).toEqual([]);
    expect(existsSync(journalOf(rig))).toBe(false);
  });
});

test.concurrent("a rotation that cannot be put back is reported, blocks runs, and is put back once it can be", async () => {
  await using rig = await shopRig({ backend: "system-uiautomator" });
  const found = rotationOf(rig);
  const { done } = rig.start([open("Options"), LANDSCAPE, click(id("newsletter"))]);
  await until(() => rotationOf(rig)[0] === "1");
  rig.device.faults.inject("settings-refused");
  const finished = await done;
  const problem = /could not put back the rotation on .*SecurityException/;
  expect(answerOf(finished).exitCode).toBe(0);
  expect(answerOf(finished).report.notes.join()).toMatch(problem);
  expect(finished.stderr).toMatch(problem);

  const blocked = await rig.verify(UPRIGHT);
  expect([blocked.exitCode, blocked.verdict]).toEqual([3, expect.stringMatching(problem)]);
  expect(blocked.failure.hint).toContain(journalOf(rig));

  rig.device.faults.heal("settings-refused");
  expect((await rig.verify(UPRIGHT)).verdict).toBe("passed");
  expect(rotationOf(rig)).toEqual(found);
});

const HANDWRITING = "secure/stylus_handwriting_enabled";
const FOREVER = wait({ ...says("orientation", "Never"), timeoutMs: 60_000 });
const writesOf = ({ device }) => device.events("setting").map(({ name, value }) => `${name}=${value}`);
const changesOf = ({ report }) => report.environment.changedSettings.map(({ name, from, to }) => [name, from, to]);

describe.concurrent("an emulator's settings", () => {
  test("are changed before the first touch, named in the report with the rotation, and put back", async () => {
    await using rig = await shopRig();
    const found = rig.device.truth().settings;
    const result = await rig.verify([open("Options"), LANDSCAPE]);
    expect(result.verdict).toBe("passed");
    expect(changesOf(result)).toEqual(
      expect.arrayContaining([
        [HANDWRITING, null, "0"],
        ["system/accelerometer_rotation", "1", "0"],
        ["system/user_rotation", "0", "1"],
      ]),
    );
    expect(rig.device.events("setting", "tap")[0].kind).toBe("setting");
    expect(rig.device.truth().settings).toEqual(found);
    expect(existsSync(journalOf(rig))).toBe(false);
  });

  test("get the user's value back from the command after a killed one", async () => {
    await using rig = await shopRig();
    rig.device.putSetting(HANDWRITING, "1");
    const { child, done } = rig.start([FOREVER]);
    await until(() => rig.device.settings.get(HANDWRITING) === "0");
    child.kill("SIGKILL");
    await done;
    expect(changesOf(await rig.verify(UPRIGHT))).toContainEqual([HANDWRITING, "1", "0"]);
    expect(rig.device.settings.get(HANDWRITING)).toBe("1");
  });

  test("stay as they are on a phone, and on a level that does not need them", async () => {
    await using phone = await shopRig({ phone: true, backend: "system-uiautomator" });
    await using old = await shopRig({ api: 33 });
    const [onPhone] = await Promise.all([phone.verify(UPRIGHT), old.verify(UPRIGHT)]);
    expect([changesOf(onPhone), writesOf(phone)]).toEqual([[], []]);
    expect(writesOf(old).join()).not.toContain(HANDWRITING);
  });

  test("that the device refuses are a note", async () => {
    await using rig = await shopRig({ faults: ["settings-refused"] });
    const result = await rig.verify(UPRIGHT);
    expect([result.verdict, changesOf(result)]).toEqual(["passed", []]);
    expect(result.report.notes).toEqual([expect.stringMatching(/settings stay as they are.*SecurityException/)]);
  });
});

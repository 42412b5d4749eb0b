import { expect, test } from "bun:test";
import { TOUR } from "../bench/race-journeys.ts";
import { click, id, open, says, sees, shopRig, wait } from "../support/journeys.ts";
import { startTestDevice } from "../support/virtual.ts";

const MOST_A_SECOND = 10;

function rateOf({ processStarts }, from, until) {
  return (processStarts.filter(({ at }) => at >= from && at < until).length * 1000) / (until - from);
}

// The counts are those of mksh R59 under strace, with one more for the shell itself.
test.concurrent.each([
  ["o=$(getprop </dev/null)", 2],
  ["o=$({ getprop; } </dev/null)", 3],
  ["o=$({ getprop | grep x; })", 4],
  ["o=$(getprop && getprop)", 4],
  ["o=$(true)", 2],
  ["wm size", 3],
  ["timeout 1 getprop", 3],
])("the device counts the processes of %j", async (command, count) => {
  await using virtual = await startTestDevice();
  await virtual.shell(command);
  expect(virtual.device.processStarts).toHaveLength(count);
});

test.concurrent.each([
  ["driver", TOUR.steps],
  ["system-uiautomator", TOUR.steps.slice(0, 4)],
])("on %s, a whole run starts fewer than 10 processes a second", async (backend, steps) => {
  await using rig = await shopRig({ backend, profile: "emulator", config: { idle: {} } });
  const from = Date.now();
  expect((await rig.verify(steps)).verdict).toBe("passed");
  expect(rateOf(rig.device, from, Date.now())).toBeLessThan(MOST_A_SECOND);
});

// These backends are polled, and with the 40 or so processes that any run needs, a short run as a whole is over the mark.
test.concurrent.each(["resident", "appium-uiautomator2"])(
  "on %s, a run starts fewer than 10 processes a second from its first screen to its last",
  async (backend) => {
    await using rig = await shopRig({ backend, appium: true, profile: "emulator", config: { idle: {} } });
    expect((await rig.verify(TOUR.steps)).verdict).toBe("passed");
    const shown = rig.device.events("screen", "read");
    expect(rateOf(rig.device, shown.find(({ kind }) => kind === "screen").at, shown.at(-1).at)).toBeLessThan(
      MOST_A_SECOND,
    );
  },
);

test.concurrent.each([
  ["driver", "Player", "hybrid"],
  ["resident", "Cart", "hybrid"],
  ["resident", "Player", "frameStats"],
  ["appium-uiautomator2", "Player", "hybrid"],
])("so does a long wait on %s, on the %s screen, settling by %s", async (backend, screen, strategy) => {
  await using rig = await shopRig({ backend, appium: true, config: { idle: { strategy } } });
  const steps = [{ ...open(screen), expect: sees(id("never"), { timeoutMs: 6_000 }) }];
  expect((await rig.verify(steps)).verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  const { at } = rig.device.events("tap").at(-1);
  expect(rateOf(rig.device, at + 1_000, at + 6_000)).toBeLessThan(MOST_A_SECOND);
  const frameCounts = rig.device.events("command").filter((each) => each.at > at && each.argv.includes("gfxinfo"));
  if (strategy === "hybrid") expect(frameCounts).toEqual([]);
});

test.concurrent("one command that takes 12 s does not lose a device that still answers", async () => {
  await using rig = await shopRig({ backend: "resident", faults: ["slow-command"] });
  const steps = [open("Options"), click(id("newsletter")), wait(says("orientation", "Portrait"))];
  expect((await rig.verify(steps)).verdict).toBe("passed");
  expect(rig.device.faults.has("slow-command")).toBe(false);
});

test.concurrent.each(["resident", "system-uiautomator"])(
  "on %s, a tree that waited 12 s for a command is no evidence of the screen after it",
  async (backend) => {
    await using rig = await shopRig({ backend, faults: ["slow-command"] });
    // The item is gone when it is first read, and back long before the command ends.
    const steps = [click(id("draft_remove"), sees(id("draft_item"), { absent: true }))];
    const { verdict } = await rig.verify({ launch: { url: "shop://draft?returnMs=900" }, steps });
    expect(verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  },
);

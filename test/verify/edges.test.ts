import { describe, expect, test } from "bun:test";
import { click, id, open, says, sees, shopRig, wait } from "../support/journeys.ts";

describe.concurrent("on a phone whose dump cuts off the foot of the screen", () => {
  const OLD_PHONE = {
    backend: "system-uiautomator",
    api: 31,
    faults: ["cutout"],
    config: { idle: { timeoutMs: 2000 } },
  };
  const choose = (rig, query, text, outcome = `Chose ${text}`) =>
    rig.verify({
      launch: { url: `shop://tabs?${query}` },
      steps: [wait(sees(id("tabs_status"))), click({ text }, { ...says("tabs_status", outcome), timeoutMs: 1000 })],
    });

  test.each([
    ["a tab whose label is cut off", "", "Basket"],
    ["a tab of a bar that is cut off whole", "height=120", "Basket"],
    ["the one button of such a bar", "height=120&buttons=Pay", "Pay"],
  ])("%s is tapped", async (_, query, text) => {
    await using rig = await shopRig(OLD_PHONE);
    expect((await choose(rig, query, text)).verdict).toBe("passed");
  });

  test("one of two buttons is not guessed at, and the app is not blamed", async () => {
    await using rig = await shopRig(OLD_PHONE);
    expect((await choose(rig, "height=120&buttons=Keep,Delete", "Keep")).verdict).toMatch(/^3 .*gives it no place/);
    expect(rig.tapped()).toEqual([]);
  });

  test("nor is it blamed for what follows a tap whose place was worked out", async () => {
    await using rig = await shopRig(OLD_PHONE);
    expect((await choose(rig, "height=120&buttons=Pay", "Pay", "Paid")).verdict).toMatch(/^3 .*gives no place/);
  });
});

test.concurrent.each(["react-native", "flutter"])("what a dialog of %s covers is not absent", async (toolkit) => {
  await using rig = await shopRig();
  const gone = sees(id("address_item"), { absent: true, timeoutMs: 1500 });
  const run = (...steps) => rig.verify({ launch: { url: `shop://address?toolkit=${toolkit}` }, steps });
  expect((await run(click(id("address_remove"), gone))).verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED/);
  expect((await run(click(id("address_remove")), click(id("address_confirm"), gone))).verdict).toBe("passed");
});

test.concurrent.each([
  ["longPress", { action: "longClick", locator: id("long_target") }],
  ["drag", { action: "drag", locator: id("drag_source"), to: id("drop_zone") }],
  ["swipe", { action: "swipe", locator: id("pager"), direction: "left" }],
])("a %s waits for a window whose slide the layout does not show", async (kind, step) => {
  for (const backend of ["driver", "resident"]) {
    await using rig = await shopRig({ backend, faults: ["unseen-slide"] });
    expect((await rig.verify([{ ...open("Gestures"), expect: sees(id("pager")) }, step])).verdict).toBe("passed");
    expect(rig.device.events(kind).map(({ moving }) => moving)).toEqual([false]);
  }
});

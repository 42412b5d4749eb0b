import { describe, expect, test } from "bun:test";
import { ADB_BACKENDS, click, id, open, says, sees, shopRig, wait } from "../support/journeys.ts";

const scrollTo = (locator, more = {}) => ({ action: "scrollTo", locator, ...more });

/** Scrolls the feed to a post and opens it. */
function openPost(rig, query, number, key = "text") {
  const post = { [key]: `Post ${number}` };
  return rig.verify({
    launch: { url: `shop://feed?${query}` },
    steps: [wait(sees(id("feed_status"))), scrollTo(post), click(post, says("feed_status", `Opened Post ${number}`))],
  });
}

describe.concurrent.each(ADB_BACKENDS)("on %s", (backend) => {
  test.each([525, 1200])("a bar of %d pixels that is in no tree gets neither the scroll nor the click", async (bar) => {
    await using rig = await shopRig({ backend });
    expect((await openPost(rig, `bar=${bar}`, 20)).verdict).toBe("passed");
    const takers = rig.device.events("swipe").map(({ id }) => id);
    expect(takers.slice(takers.indexOf("feed_row"))).not.toContain("feed_bar");
  });

  test("a list that loads more is waited for", async () => {
    await using rig = await shopRig({ backend, config: { idle: { timeoutMs: 15_000 } } });
    expect((await openPost(rig, "loadMs=4000", 24)).verdict).toBe("passed");
  });

  test("a list that never stops loading is not said to have ended", async () => {
    await using rig = await shopRig({ backend, config: { idle: { timeoutMs: 2000 } } });
    expect((await openPost(rig, "loadMs=600000", 24)).verdict).toMatch(/^1 SCROLL_TARGET_NOT_FOUND.*still loading/);
  });

  test("a row is tapped only when the list has sprung back from its end", async () => {
    await using rig = await shopRig({ backend, profile: "emulator" });
    const fling = { action: "swipe", direction: "up", durationMs: 50, distancePercent: 0.9 };
    const last = { text: "Post 60" };
    const steps = [
      scrollTo({ text: "Post 20" }),
      { ...fling, expect: sees(last) },
      click(last, says("feed_status", "Opened Post 60")),
    ];
    expect((await rig.verify({ launch: { url: "shop://feed" }, steps })).verdict).toBe("passed");
  });

  test("a row that went by under another spelling is named", async () => {
    await using rig = await shopRig({ backend });
    const steps = [scrollTo({ text: "POST 2" }, { maxSwipes: 2 })];
    const { failure } = await rig.verify({ launch: { url: "shop://feed" }, steps });
    expect([failure.code, failure.details.candidates[0].text]).toEqual(["SCROLL_TARGET_NOT_FOUND", "Post 2"]);
  });

  test("a pager is turned, both ways", async () => {
    await using rig = await shopRig({ backend });
    const { verdict } = await rig.verify([
      open("Gestures"),
      scrollTo({ text: "Page 3" }, { direction: "left" }),
      scrollTo({ text: "Page 1" }, { direction: "right" }),
    ]);
    expect([verdict, rig.device.events("swipe").length]).toEqual(["passed", 4]);
  });

  test.each([30, 34])("a drag holds long enough for Flutter and React Native on API %d", async (api) => {
    await using rig = await shopRig({ backend, api });
    const drag = { action: "drag", locator: id("drag_card"), to: id("drop_zone") };
    const { verdict } = await rig.verify([
      open("Gestures"),
      { ...drag, expect: says("gesture_status", "Card dropped") },
    ]);
    expect(verdict).toBe("passed");
  });
});

test.concurrent("a list that moves 800 ms late gets no swipe before it has", async () => {
  await using rig = await shopRig();
  expect((await openPost(rig, "lateMs=800", 20)).verdict).toBe("passed");
  const swipes = rig.device.events("swipe");
  expect(swipes.map(({ y }) => y)).toEqual([swipes[0].y, swipes[0].y]);
});

test.concurrent.each([
  ["compose", "text"],
  ["react-native", "text"],
  ["flutter", "contentDescription"],
  ["web", "text"],
])("a list of %s that loads more is waited for", async (toolkit, key) => {
  await using rig = await shopRig({ config: { idle: { timeoutMs: 15_000 } } });
  expect((await openPost(rig, `toolkit=${toolkit}&loadMs=6000`, 24, key)).verdict).toBe("passed");
});

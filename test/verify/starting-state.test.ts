import { describe, expect, test } from "bun:test";
import { id, says, sees, wait } from "../support/journeys.ts";
import { POSTCARD, postcardRig } from "../support/postcard.ts";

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

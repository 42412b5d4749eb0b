import { expect, test } from "bun:test";
import { taphound } from "../support/cli.ts";
import { click, id, open, says } from "../support/journeys.ts";
import { generationRig, OUTPUT, RISKY_TO_JOIN } from "./rig.ts";

test.concurrent("a list is checked first, bound to its revision, and stops at a refusal or a challenge", async () => {
  await using rig = await generationRig(RISKY_TO_JOIN);
  await rig.start();
  const back = { action: "back" };
  expect((await rig.list([open("Cart"), { action: "clik" }])).verdict).toMatch(/2 CONTEXT_INVALID: .*1\.action/);
  expect((await rig.list([])).verdict).toMatch(/2 CONTEXT_INVALID: .*at least one/);
  expect(rig.tapped()).toEqual([]);

  const stopped = await rig.list([open("Cart"), click(id("nothing")), back]);
  expect(stopped.verdict).toMatch(/error 1 ACTION_UNSUPPORTED/);
  expect(stopped).toMatchObject({ revision: 4, earlier: [{ stepIndex: 0, step: open("Cart") }], notTried: 1 });
  expect(stopped.outline.join()).toContain("cart_title");
  const old = await rig.do("step", "--revision", "1", "--input", JSON.stringify(back));
  expect(old.verdict).toMatch(/SNAPSHOT_STALE: .*revision 1, and the session is at 4/);

  const input = JSON.stringify([back, open("Register"), back]);
  const { stdout } = await taphound(rig.words("step", "--revision", "4", "--input", input), {
    cwd: rig.project.path,
    env: rig.env,
  });
  expect(stdout).toMatch(
    /^Kept as step 2: back\nNeeds confirmation: .*\n.*\nNot tried: the last 1 step of the list\n$/,
  );
  expect(rig.tapped()).toEqual(["open_cart"]);
});

test.concurrent("finalize --clear-state publishes steps that need wiped data, unless the policy forbids it", async () => {
  await using rig = await generationRig();
  await rig.start();
  await rig.add(
    { action: "openLink", url: "shop://product/blue-shoes" },
    click(id("add_to_cart"), says("in_cart", "In cart: 1")),
  );
  const { target } = rig.read(rig.statePath());
  const interactionPolicy = { ...target.interactionPolicy, forbiddenActions: ["clearState"] };
  rig.edit(rig.statePath(), (state) => ({ ...state, target: { ...target, interactionPolicy } }));
  expect((await rig.finalize("--clear-state")).verdict).toMatch(/ACTION_FORBIDDEN/);
  expect(rig.device.events("clear")).toEqual([]);

  rig.edit(rig.statePath(), (state) => ({ ...state, target }));
  const { outputPath } = await rig.finalize("--clear-state", "--detach");
  await rig.do("status", "--wait");
  expect(rig.read(rig.read(outputPath).reportPath).status).toBe("passed");
  expect(rig.read(OUTPUT).launch).toEqual({ clearState: true });
});

import { expect, test } from "bun:test";
import { click, id, open, says, sees } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { RISKY_TO_JOIN } from "./rig.ts";

test.concurrent("a challenge blocks the session, expires, is bound to its evidence, and can be declined", async () => {
  await using rig = await inProcessRig(RISKY_TO_JOIN);
  await rig.start();
  const asked = await rig.propose(open("Register"));
  const { challengeId } = asked.challenge;
  expect((await rig.do("observe")).failure).toMatchObject({
    code: "RISK_CONFIRMATION_REQUIRED",
    details: { challenge: { challengeId } },
  });
  expect((await rig.do("archive")).verdict).toMatch(/RISK_CONFIRMATION_REQUIRED/);
  expect((await rig.do("confirm", "--challenge", challengeId)).verdict).toMatch(
    /RISK_CONFIRMATION_REQUIRED: .*no terminal/,
  );
  expect((await rig.approve({ challenge: { challengeId: "other" } })).verdict).toMatch(/not the challenge/);

  const evidence = rig.statePath().replace("state.json", `evidence/confirmations/${challengeId}.json`);
  const original = rig.read(evidence);
  rig.project.write(evidence, { ...original, proposal: { ...original.proposal, locator: id("open_login") } });
  expect((await rig.approve(asked)).verdict).toMatch(/is not what the challenge was raised for/);
  rig.project.write(evidence, original);

  const expiresAt = new Date(Date.now() - 1).toISOString();
  rig.edit(rig.statePath(), (state) => ({ ...state, pendingConfirmation: { ...asked.challenge, expiresAt } }));
  expect((await rig.do("status")).pendingConfirmation.expired).toBe(true);
  expect((await rig.approve(asked)).verdict).toMatch(/RISK_CONFIRMATION_REQUIRED: .*expired/);
  expect(await rig.do("confirm", "--challenge", challengeId, "--decision", "decline")).toMatchObject({
    status: "declined",
    challengeId,
  });
  expect((await rig.propose(open("Cart"))).verdict).toMatch(/SNAPSHOT_STALE/);
  expect(rig.tapped()).toEqual([]);
});

test.concurrent("a clock makes nothing stale, but a confirmed action needs all still text unchanged", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  await rig.add(open("Offers"));
  const { center } = rig.element("claim_offer");
  const asked = await rig.propose(click(id("remove_offer")));
  await rig.virtual.shell(`input tap ${center.x} ${center.y}`);
  expect((await rig.approve(asked)).verdict).toMatch(/SNAPSHOT_STALE/);

  await rig.do("observe", "--compact");
  const again = await rig.propose(click(id("remove_offer")));
  let audit;
  rig.device.onEvent = ({ kind }) => {
    if (kind === "tap") audit = rig.read(rig.statePath()).inFlight.confirmation;
  };
  expect((await rig.approve(again)).verdict).toBe("succeeded");
  expect(audit).toEqual({ challengeId: again.challenge.challengeId, approvalMode: "delegated" });
  expect(rig.tapped()).toEqual(["open_offers", "claim_offer", "remove_offer"]);
});

test.concurrent("undo asks anew before it repeats a confirmed action", async () => {
  await using rig = await inProcessRig(RISKY_TO_JOIN);
  await rig.start();
  await rig.add(open("Register"), { action: "back" });
  const asked = await rig.do("undo");
  expect(asked.challenge.actionSummary).toMatch(/undo replays 1 step.*open_register/);
  expect([rig.tapped(), (await rig.do("status")).candidateStepCount]).toEqual([["open_register"], 2]);
  expect(await rig.approve(asked)).toMatchObject({
    status: "undone",
    candidateStepCount: 1,
    dropped: [{ action: "back" }],
  });
  expect(await rig.do("undo", "--compact")).toMatchObject({ status: "undone", candidateStepCount: 0 });
  expect(rig.tapped()).toEqual(["open_register", "open_register"]);
});

test.concurrent("a group's inner target is rated when it shows, whatever its locator said", async () => {
  await using rig = await inProcessRig({ ...RISKY_TO_JOIN, faults: ["rating-prompt"] });
  await rig.start();
  const dismiss = {
    action: "group",
    when: { locator: { text: "Enjoying the shop?" } },
    steps: [click({ text: "Not now" })],
  };
  expect((await rig.propose(dismiss)).verdict).toBe("succeeded");
  const skipped = await rig.propose(dismiss);
  expect(skipped.warnings).toEqual([expect.stringContaining("have not been tried")]);
  const sly = {
    action: "group",
    when: { locator: id("home_title") },
    steps: [{ action: "wait" }, click({ text: "Join" })],
  };
  expect((await rig.propose(sly)).verdict).toMatch(/recoveryRequired 1 RISK_CONFIRMATION_REQUIRED: .*"register"/);
  expect(rig.tapped()).toEqual(["button2"]);
});

test.concurrent("a dialog's question makes its confirming button risky, and not its other one", async () => {
  await using rig = await inProcessRig({ config: { riskyWords: ["enjoying"] }, faults: ["rating-prompt"] });
  await rig.start();
  const { challenge } = await rig.propose(click(id("android:id/button1")));
  expect(challenge.actionSummary).toContain('it confirms a question that says "enjoying"');
  await rig.do("confirm", "--challenge", challenge.challengeId, "--decision", "decline");
  await rig.do("observe", "--compact");
  expect((await rig.propose(click({ text: "Not now" }))).verdict).toBe("succeeded");
  expect(rig.tapped()).toEqual(["button2"]);
});

test.concurrent("a permission prompt is part of the app, and the Home key leaves it on purpose", async () => {
  await using rig = await inProcessRig();
  await rig.start("--clear-state");
  await rig.add(
    open("Profile"),
    click(id("use_location"), sees(id("permission_allow_button"))),
    click(id("permission_allow_button"), says("profile_status", "Location allowed")),
    { action: "pressKey", key: "home" },
  );
  expect((await rig.propose({ action: "back" })).verdict).toMatch(/error 1 PACKAGE_ESCAPE/);
  const back = await rig.add({ action: "relaunch" });
  expect(back.step.activity).toEqual({ after: "com.example.shop.HomeActivity" });
  expect((await rig.finalize()).verdict).toBe("verified");
});

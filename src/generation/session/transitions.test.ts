import { expect, test } from "bun:test";
import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { SessionSchema } from "./schema.ts";
import * as transitions from "./transitions.ts";

const { abandoned, advance, phaseOf, started } = transitions;

const HASH = "0".repeat(64);
const owner = { ownerPid: 1 };
const failure = new Failure("APP_CRASHED", "It crashed.").toJSON();
const attempt = { stepIndex: 0, snapshotHash: null, proposalHash: HASH, attemptId: "a", ...owner };
const destination = { journeyPath: "a.json" };
const deviceState = { outsideApp: false };
const hashes = { proposalHash: HASH, snapshotHash: null, evidenceHash: HASH };
const challenge = { challengeId: "c", stepIndex: 0, ...hashes, actionSummary: "", expiresAt: "", status: "pending" };
const passed = {
  status: "passed",
  attemptId: "a",
  reportPath: "r",
  reportSha256: HASH,
  runId: "r",
  journeySha256: HASH,
};

const ARGUMENTS = {
  observed: [HASH, { path: "snapshot.json", sha256: HASH }],
  challenged: [challenge],
  stepBegun: [attempt],
  stepAdded: [{ step: { action: "back" }, source: "planner", deviceState }],
  attemptFailed: [{ outcome: "failed", acted: true, failure }],
  played: [{ count: 0, deviceState, isPastNext: false }],
  undoBegun: [attempt],
  undoReplayed: [deviceState],
  verificationBegun: ["a", owner],
  verificationFailed: ["a", failure],
  verificationPassed: [passed, destination],
  publicationRetried: [destination],
  published: ["a.json"],
  publicationFailed: [failure],
};
const HELPERS = ["abandoned", "advance", "isClosed", "phaseOf", "revisionOfNextSnapshot", "started"];
const MAKERS = new Map(Object.entries(transitions).filter(([name]) => !HELPERS.includes(name)));
const make = (name) => MAKERS.get(name)(...(ARGUMENTS[name] ?? []));

const NEW = started({
  id: "s",
  bindings: {
    ...{ projectHash: HASH, configHash: HASH, contextHash: HASH },
    uiBackend: { id: "resident", adapterVersion: "1", engineVersion: "1", configSha256: HASH },
  },
  target: {
    ...{ packageName: "com.app", deviceSerial: "serial", resetStrategy: "processOnly" },
    interactionPolicy: { allowedActions: [], confirmationRequiredActions: [], forbiddenActions: [] },
  },
  contextSelection: { bundleVersion: 2, indexHash: HASH, modules: [] },
  variables: { runId: "r", timestamp: "t", randomHex: "0" },
  paths: {},
  settings: {},
  externalFlows: [],
  candidateSteps: [],
});

test("these are all the ways from one phase to another, and each gives a state that can be stored", () => {
  const reached = new Map([["idle", NEW]]);
  const ways = {};
  for (const [phase, session] of reached) {
    ways[phase] = {};
    for (const name of MAKERS.keys()) {
      let next;
      try {
        next = advance(session, [make(name)]);
      } catch (error) {
        expect(error.code).toBe("INTERNAL_ERROR");
        continue;
      }
      expect([next.revision, v.is(SessionSchema, next)]).toEqual([session.revision + 1, true]);
      ways[phase][name] = phaseOf(next);
      if (!reached.has(phaseOf(next))) reached.set(phaseOf(next), next);
    }
  }
  expect(ways).toEqual({
    idle: {
      observed: "idle",
      challenged: "challenged",
      stepBegun: "acting",
      undoBegun: "acting",
      clearStateChosen: "idle",
      skipped: "idle",
      verificationBegun: "verifying",
      archived: "archived",
      publicationRetried: "publishing",
    },
    challenged: { approved: "idle", declined: "idle", repairApproved: "idle" },
    acting: { stepAdded: "idle", played: "idle", undoReplayed: "idle", attemptFailed: "failed" },
    failed: { challenged: "challengedAfterFailure", undoBegun: "acting", recovered: "idle" },
    challengedAfterFailure: { approved: "failed", declined: "failed", recovered: "idle" },
    interrupted: { recovered: "idle" },
    verifying: {
      verificationBegun: "verifying",
      verificationPassed: "publishing",
      verificationFailed: "idle",
      verificationInterrupted: "interrupted",
    },
    publishing: { published: "published", publicationFailed: "idle" },
    published: {},
    archived: {},
  });
});

test.each(["stepBegun", "undoBegun", "verificationBegun"])("a kill after %s leaves the session interrupted", (name) => {
  expect(phaseOf(abandoned(advance(NEW, [make(name)])))).toBe("interrupted");
});

test.each(["stepBegun", "undoBegun"])("%s voids a replay that had passed", (name) => {
  const verified = advance(NEW, ["verificationBegun", "verificationPassed", "publicationFailed"].map(make));
  expect(verified.verification.status).toBe("passed");
  expect(advance(verified, [make(name)]).verification).toEqual({ status: "notRun" });
});

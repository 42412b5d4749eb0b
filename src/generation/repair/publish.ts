/** What `finalize` checks before a repair replaces its Journey. */
import { join } from "node:path";
import { auditDocument } from "../../journey/audit/documents.ts";
import type { Finding } from "../../journey/audit/finding.ts";
import type { Journey } from "../../journey/schema.ts";
import { definitionOf, type Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { count } from "../../platform/text.ts";
import { sourceEditFor } from "../../workspace/flows/write-back.ts";
import { type Challenged, raiseChallenge } from "../risk/challenge.ts";
import type { Repair } from "../session/schema.ts";
import type { OpenSession } from "../session/with-session.ts";

export function requireComplete(id: string, { steps, next }: Repair): void {
  if (next === steps.length) return;
  const message = `The Journey has ${count(steps.length - next, "step")} that the repair has not played.`;
  throw new Failure("SESSION_NOT_PUBLISHABLE", message, {
    hint: `Run \`taphound generation continue --session ${id}\`.`,
  });
}

/** Gives a challenge if the Journey now proves less, and the user has yet to agree. Fails if its source cannot say it. */
export function reviewRepair(open: OpenSession, repair: Repair, journey: Journey): Challenged | undefined {
  sourceEditFor(open.root, join(open.root, repair.journeyPath), journey);
  const stepsSha256 = canonicalHash(open.session.candidateSteps);
  const findings = weakenings(repair.steps, journey);
  if (findings.length === 0 || repair.approvedSha256 === stepsSha256) return undefined;
  const list = findings.map(({ path, message }) => `${path}: ${message}`).join("; ");
  const summary = `The repair of ${repair.journeyPath} drops, loosens or changes ${count(findings.length, "check")}. ${list}.`;
  return raiseChallenge(open, { version: 1, proposal: { action: "publish", stepsSha256 } }, summary);
}

/** What the audit finds, but for a step that only aims at another element: to mend that is what a repair is for. */
function weakenings(steps: readonly Step[], journey: Journey): Finding[] {
  const isNewAim = ({ kind, path }: Finding): boolean => {
    const [, place = "", key = ""] = /^(.*)\.(\w+)$/.exec(path) ?? [];
    const step = place.split(".").reduce<unknown>((at, name) => (at as Record<string, unknown>)?.[name], { steps });
    const role = (step as Step | undefined)?.action && definitionOf(step as Step).locators?.[key];
    return kind === "changed" && !!role && !["condition", "source"].includes(role);
  };
  return auditDocument({ ...journey, steps: [...steps] }, journey).filter((finding) => !isNewAim(finding));
}

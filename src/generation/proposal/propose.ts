import { describeStep } from "../../journey/describe.ts";
import { flattenSteps, MAX_STEPS, type Step } from "../../journey/step-schema.ts";
import { fillVariables } from "../../journey/variables.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { now } from "../../platform/time.ts";
import { diagnose } from "../../replay/index.ts";
import { textOf } from "../../screen/node.ts";
import type { Screen } from "../../screen/screen.ts";
import { type Challenged, raiseChallenge } from "../risk/challenge.ts";
import { riskOf } from "../risk/risk.ts";
import { JourneyVariables, secretNotes, withAdded } from "../secrets/variables.ts";
import { type Live, onDevice } from "../session/attach.ts";
import { requireIdle } from "../session/schema.ts";
import type { HeldSession } from "../session/store.ts";
import { boundProject, type SessionFlags } from "../session/with-session.ts";
import { attemptStep, type NeedsRecovery, type Proposed, proposalOf, type Succeeded } from "./attempt.ts";
import { stampBridge } from "./bridges.ts";
import { asRefusal, Freshness } from "./freshness.ts";
import type { Envelope } from "./parse.ts";
import { beginningOn, runnable, storable } from "./perform.ts";
import { boundSnapshot, type Snapshot, type ViewFlags } from "./snapshot.ts";
import { checkTargets, nodeFor, touchedBy } from "./targets.ts";

export type StepAnswer = Succeeded | NeedsRecovery | Challenged;

/** These need no element, and are the ways to get rid of a window that cannot be read. */
const WITHOUT_TARGET = ["back", "wait", "hideKeyboard", "relaunch"];

/** Checks an envelope against the session, and proposes its step. */
export async function stepOnce(
  held: HeldSession,
  envelope: Envelope,
  flags: SessionFlags & ViewFlags,
  host: CommandContext,
): Promise<StepAnswer> {
  requireIdle(held.session);
  const project = boundProject(held, flags, host);
  const snapshot = boundSnapshot(held, envelope);
  const variables = JourneyVariables.of(held.session, host.env);
  const step = prepareStep(held, envelope.step, variables);
  const proposed = { step, binding: envelope.binding, snapshot, source: "planner" } as const;
  checkAgainstSnapshot(step, snapshot);
  return await onDevice({ held, project, variables, pid: snapshot.pid }, host, (live) =>
    propose(live, proposed, flags),
  );
}

/** All that can be settled about a step without a screen: its variables, its External Flow and the limit on steps. */
export function prepareStep({ root, session }: HeldSession, given: Step, variables: JourneyVariables): Step {
  if (flattenSteps([...session.candidateSteps, given]).length > MAX_STEPS) {
    throw new Failure("CONTEXT_INVALID", `A Journey holds at most ${MAX_STEPS} steps.`, { hint: "Finalize this one." });
  }
  const step = fillVariables(given, new Map(Object.entries(session.variables)));
  return variables.adopt(step.action === "bridge" ? stampBridge(root, step, session.externalFlows) : step);
}

export function checkAgainstSnapshot(step: Step, { activity, windowHierarchy }: Snapshot): void {
  const before = step.activity?.before;
  if (before && before !== activity) {
    throw new Failure("SNAPSHOT_STALE", `activity.before is ${before}, but the snapshot shows ${activity}.`);
  }
  if (windowHierarchy.status !== "incomplete" || WITHOUT_TARGET.includes(step.action)) return;
  const { diagnostics, recovery } = windowHierarchy;
  throw new Failure("WINDOW_HIERARCHY_INCOMPLETE", diagnostics.map(({ message }) => message).join(" "), {
    hint: "Observe again once the popup has gone, or start a session with `--backend resident`. A `back` step closes a field's suggestions, but behind other popups it reaches the Activity.",
    details: { diagnostics, recovery },
  });
}

/** Checks a step against the live screen and the policy, then runs it or raises its challenge. */
export async function propose(live: Live, given: Proposed, flags: ViewFlags): Promise<StepAnswer> {
  const { held, app, variables } = live;
  const startedAt = now();
  const freshness = new Freshness(app, given.snapshot);
  const filled = runnable(given.step, variables);
  const rules = { policy: held.session.target.interactionPolicy, riskyWords: app.options.project.config.riskyWords };
  let proposed: Proposed;
  try {
    const sample = await freshness.checkPatiently(await app.watch.current(), filled, false);
    const step = beginningOn(given.step, app, sample);
    const risk = riskOf(filled, sample.screen, rules);
    checkTargets(filled, sample.screen);
    proposed = { ...given, step: storable(step, sample.screen, variables) };
    freshness.countAsRead(sample);
    if (risk) {
      await freshness.checkPatiently(sample, filled, true);
      const { snapshot, source } = proposed;
      const subject = {
        version: 1 as const,
        proposal: proposalOf(proposed),
        snapshot,
        source,
        ticking: [...freshness.ticking],
      };
      const summary = app.secrets.mask(summaryOf(filled, sample.screen, snapshot.activity, risk));
      const warnings = secretNotes(variables);
      const challenged = raiseChallenge(held, subject, summary, withAdded(held.session, variables));
      return { ...challenged, warnings: warnings.length > 0 ? warnings : undefined };
    }
  } catch (error) {
    throw asRefusal(await diagnose(app, error));
  }
  return attemptStep(live, { ...proposed, freshness, freshnessCheckMs: now() - startedAt }, flags);
}

function summaryOf(step: Step, screen: Screen, activity: string, risk: string): string {
  const [locator] = touchedBy(step);
  const node = locator && nodeFor(screen, locator);
  const label = node && !node.editable && (textOf(node) ?? node.contentDescription);
  const what = flattenSteps([step]).map(describeStep).join("; ");
  const named = label && !what.includes(quote(label)) ? ` (${quote(shorten(label, 120))})` : "";
  return `${what}${named} on ${activity}: ${risk}. It runs for real now, and finalize will do it again.`;
}

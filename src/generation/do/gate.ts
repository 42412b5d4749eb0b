import { existsSync } from "node:fs";
import { DEFAULT_POLICY } from "../../context/store/schema.ts";
import { indexPathOf, readContext } from "../../context/store/store.ts";
import { flattenSteps, type Step } from "../../journey/step-schema.ts";
import { policyNamesOf, touchedBy } from "../../journey/steps.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { printable } from "../../platform/text.ts";
import type { AppSession, ScreenSample } from "../../replay/index.ts";
import type { Project } from "../../workspace/config.ts";
import { nextSample } from "../engine/look.ts";
import { riskSummary } from "../proposal/propose.ts";
import { nodeFor } from "../proposal/targets.ts";
import { type Rules, refuseForbidden, riskOf } from "../risk/risk.ts";

/** The Context's policy holds even when the Context is stale: it is the user's word, and no fact about the source. */
export function projectRules(root: string, project: Project | undefined): Rules {
  const policy = existsSync(indexPathOf(root)) ? readContext(root).index.interactionPolicy : DEFAULT_POLICY;
  return { policy, riskyWords: project?.config.riskyWords };
}

/** Lets a step act, or refuses it. Each step is rated on the screen that it is about to touch, inside a group too. */
export class Gate {
  /** Why a step was not sent, if one was not. */
  refusal: Failure | undefined;
  readonly #rules: Rules;
  readonly #confirmed: boolean;
  readonly #context: CommandContext;

  constructor(rules: Rules, { confirm = false }: { confirm?: boolean }, context: CommandContext) {
    this.#rules = rules;
    this.#confirmed = confirm;
    this.#context = context;
  }

  refuseForbidden(steps: readonly Step[]): void {
    for (const { restricts } of flattenSteps(steps).flatMap(policyNamesOf)) {
      for (const name of restricts) refuseForbidden(name, this.#rules.policy);
    }
  }

  async check(app: AppSession, step: Step, sample: ScreenSample): Promise<void> {
    const summary = this.#summary(app, step, sample);
    if (!summary) return;
    const { ask, onlyUserApproves } = this.#context;
    if (!this.#confirmed) {
      this.#refuse(`Not sent: ${summary}`, "Ask the user. If they agree, go on from this step with --confirm.");
    }
    if (!onlyUserApproves) return;
    if (!ask) {
      this.#refuse(
        `Only the user can approve, and this client cannot ask: ${summary}`,
        "Ask the user to run the step with `taphound do --confirm` in a terminal, or to start the server with --allow-risky-actions.",
      );
    }
    if (!(await ask.confirm(printable(`${summary} It runs for real now. Approve?`)))) {
      this.#refuse(`The user refused: ${summary}`, "Reach the goal another way.");
    }
    // The touch is aimed by the sample from before the question, and the user may have taken minutes.
    const later = await nextSample(app);
    if (this.#summary(app, step, later) !== summary || placesOf(step, later) !== placesOf(step, sample)) {
      this.#refuse(`The screen changed while the user was asked. Not sent: ${summary}`, "Observe, and try again.");
    }
  }

  #summary({ secrets }: AppSession, step: Step, { screen, foreground }: ScreenSample): string | undefined {
    const own = "steps" in step ? { ...step, steps: [] } : step;
    const risk = riskOf(own, screen, this.#rules);
    return risk && secrets.mask(riskSummary(secrets.maskData(own), screen, foreground.activity, risk));
  }

  #refuse(message: string, hint: string): never {
    this.refusal = new Failure("RISK_CONFIRMATION_REQUIRED", message, { hint });
    throw this.refusal;
  }
}

function placesOf(step: Step, { screen }: ScreenSample): string {
  return JSON.stringify(touchedBy(step).map(({ locator }) => nodeFor(screen, locator)?.bounds));
}

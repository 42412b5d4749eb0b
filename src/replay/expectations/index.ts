import { apart, isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { describeExpectation } from "../../journey/describe.ts";
import {
  DEFAULT_EXPECT_TIMEOUT_MS,
  type ElementExpectation,
  type Expectation,
  isNegative,
  type LogcatExpectation,
  timeoutOf,
} from "../../journey/expectation-schema.ts";
import type { FailureCode } from "../../platform/failure.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import { dependsOnOrder, findAll, locate, sameText, stateOf, textOf } from "../../screen/locate.ts";
import { STATES } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import { candidateOf, nearMisses } from "../../screen/suggest.ts";
import type { UiNode } from "../../screen/tree.ts";
import { notFound } from "../rules/ready.ts";
import { NotYet } from "../step/wait.ts";
import type { LogWatch } from "./logcat.ts";

const CODES: Record<Expectation["type"], FailureCode> = {
  activity: "EXPECT_ACTIVITY_FAILED",
  element: "EXPECT_ELEMENT_FAILED",
  logcat: "EXPECT_LOGCAT_FAILED",
};

export interface Look {
  sample: ScreenSample;
  /** The first sample in which the step's `after` held: time-outs count from it. */
  first: ScreenSample;
  /** A positive expectation of the same list holds in this sample. */
  anchored: boolean;
}

/** Follows one expectation through the frames after an action. */
export class Judge {
  readonly expectation: Expectation;
  readonly description: string;
  readonly negative: boolean;
  /** It held on the screen before the action. */
  readonly heldBefore: boolean;
  readonly #logs: LogWatch;
  /** For an absent element: it was there, before the action or since. */
  #wasSeen = false;

  constructor(expectation: Expectation, before: ScreenSample | undefined, logs: LogWatch) {
    this.expectation = expectation;
    this.description = describeExpectation(expectation);
    this.negative = isNegative(expectation);
    this.#logs = logs;
    this.heldBefore = !!before && expectation.type !== "logcat" && !this.#screenProblem(before);
    this.#wasSeen = !!before && !this.heldBefore;
  }

  /** Its answer depends on how many elements there are, or on their order. */
  get needsRest(): boolean {
    const { expectation } = this;
    if (expectation.type !== "element" || this.negative) return false;
    const { locator, count, text } = expectation;
    // Which match is picked cannot change whether there is one.
    const merePresence = text === undefined && STATES.every((state) => expectation[state] === undefined);
    return count !== undefined || dependsOnOrder(merePresence ? { ...locator, pick: undefined } : locator);
  }

  /** Holding now shows that the action's screen has arrived. Something gone does not: a list also blinks while it reloads. */
  get showsArrival(): boolean {
    return this.expectation.type === "element" && !this.negative && !this.heldBefore;
  }

  async problem(look: Look): Promise<NotYet | undefined> {
    const { expectation } = this;
    if (expectation.type === "logcat") return this.#logProblem(expectation, look);
    const problem = this.#screenProblem(look.sample);
    if (problem) {
      this.#wasSeen = true;
      return problem.with({ deadline: look.first.readUntil + (expectation.timeoutMs ?? DEFAULT_EXPECT_TIMEOUT_MS) });
    }
    if (!this.negative || look.anchored) return undefined;
    // A prompt hides the app, so what it hides has not gone.
    if (isPermissionPrompt(look.sample.foreground)) {
      return this.#unmet("a permission prompt hides the app", look.first.readUntil + timeoutOf(expectation));
    }
    return this.#wasSeen || apart(look.first, look.sample) >= timeoutOf(expectation) ? undefined : this.#holdingSoFar();
  }

  #screenProblem({ foreground, screen }: ScreenSample): NotYet | undefined {
    const { expectation } = this;
    if (expectation.type === "activity") {
      return foreground.activity === expectation.value ? undefined : this.#unmet(`${foreground.activity} is in front`);
    }
    const problem = expectation.type === "element" ? elementProblem(screen, expectation) : undefined;
    return (
      problem && new NotYet(CODES.element, this.description, problem.seen, { ...problem.extra, details: undefined })
    );
  }

  async #logProblem(expectation: LogcatExpectation, { sample, first }: Look): Promise<NotYet | undefined> {
    const deadline = first.readUntil + timeoutOf(expectation);
    const due = sample.begunAt >= deadline;
    const findings = this.#logs.findings(expectation);
    if (due && findings.match === undefined) await this.#logs.catchUp();
    const { match, miss } = findings;
    if (this.negative) {
      if (match !== undefined) return this.#unmet(`the app logged ${quote(shorten(match, 200))}`, 0);
      return due ? undefined : this.#holdingSoFar();
    }
    if (match !== undefined) return undefined;
    const seen = miss
      ? `the latest line with that tag is ${quote(shorten(miss, 200))}`
      : "the app logged nothing with that tag";
    return this.#unmet(seen, deadline);
  }

  #holdingSoFar(): NotYet {
    return this.#unmet("so far it holds", Number.POSITIVE_INFINITY);
  }

  #unmet(seen: string, deadline?: number): NotYet {
    return new NotYet(CODES[this.expectation.type], this.description, seen, { deadline });
  }
}

function elementProblem(screen: Screen, expectation: ElementExpectation): Pick<NotYet, "seen" | "extra"> | undefined {
  const { locator } = expectation;
  const showing = (nodes: UiNode[], seen: string): Pick<NotYet, "seen" | "extra"> => ({
    seen,
    extra: {
      candidates: () =>
        nodes.length > 0 ? nodes.slice(0, 5).map((node) => candidateOf(screen, node)) : nearMisses(screen, locator),
    },
  });
  const located = locate(screen, locator);
  const wantedCount = expectation.absent ? 0 : expectation.count;
  if (wantedCount === undefined) {
    if (located.status !== "found") return notFound(screen, locator, located);
    const seen = conditionProblem(located.node, expectation);
    return seen ? showing([located.node], seen) : undefined;
  }
  if (located.status === "hidden" && located.why === "under the keyboard") return notFound(screen, locator, located);
  const nodes = located.status === "changed" ? [] : findAll(screen, locator);
  if (nodes.length !== wantedCount)
    return showing(nodes, wantedCount === 0 ? "it is there" : `there are ${count(nodes.length, "element")}`);
  const seen = nodes.map((node) => conditionProblem(node, expectation)).find(Boolean);
  return seen ? showing(nodes, seen) : undefined;
}

function conditionProblem(node: UiNode, expectation: ElementExpectation): string | undefined {
  const text = textOf(node) ?? "";
  if (expectation.text !== undefined && !sameText(text, expectation.text)) {
    return node.password
      ? "found, but it is a password field with other text"
      : `found, but its text is ${quote(shorten(text, 200))}`;
  }
  const wrong = STATES.find((state) => expectation[state] !== undefined && stateOf(node, state) !== expectation[state]);
  return wrong && `found, but ${wrong} is ${stateOf(node, wrong) ?? "not a state of it"}`;
}

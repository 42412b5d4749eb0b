import { isPermissionPrompt, type Toast } from "../../device/screen/sample.ts";
import { type ElementExpectation, isNegative } from "../../journey/expectation-schema.ts";
import { rangeOf } from "../../journey/expectations/count.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import { dependsOnOrder, findAll, type Located, locate } from "../../screen/locate.ts";
import { type Locator, STATES } from "../../screen/locator-schema.ts";
import { sameText, stateOf, textOf } from "../../screen/node.ts";
import { doubtAboutLayer, hasUnreadPopup, hintFor, isMerelyCovered, type Screen } from "../../screen/screen.ts";
import { candidateOf, nearMisses } from "../../screen/suggest.ts";
import type { UiNode } from "../../screen/tree.ts";
import { coveredPage } from "../rules/covered-page.ts";
import { MAX_CANDIDATES, notFound } from "../rules/not-found.ts";
import { sameElementIn } from "../rules/same-element.ts";
import type { Timeline } from "../rules/timeline.ts";
import { toastSaying } from "../rules/toasts.ts";
import { blindSpot } from "../rules/unseen.ts";
import type { ExpectationRunner, Problem } from "./runner.ts";
import { forbiddenToast, quoteToasts, toastListener, unheard } from "./toast.ts";

export const element: ExpectationRunner<"element"> = (expectation, around) => {
  const { locator, transient, orToast, text } = expectation;
  const isAbsence = isNegative(expectation);
  const words = text === undefined ? locator : { text };
  let metBy: Toast | undefined;

  const absence = (seen: Timeline): Problem | undefined =>
    (orToast ? forbiddenToast(seen.latest, locator, around) : undefined) ?? absenceProblem(seen, locator);
  const presence = ({ latest }: Timeline): Problem | undefined => {
    const problem = presenceProblem(latest.screen, expectation);
    const toast = problem && toastSaying(latest, around.toastWindow(), words);
    metBy = orToast ? toast : undefined;
    if (!problem || metBy) return undefined;
    if (toast) {
      const seen = `${problem.seen}; those words came as ${quoteToasts([toast], around)}`;
      return { ...problem, seen, hint: "A toast is in no layout. Use a `toast` expectation for it." };
    }
    const deaf = orToast && unheard(latest, around);
    return deaf ? { ...problem, ...deaf, seen: `${problem.seen}, and ${deaf.seen}` } : problem;
  };

  return {
    needsSettle: !isAbsence && dependsOnList(expectation),
    problem: isAbsence ? absence : presence,
    listener: orToast && isAbsence ? toastListener(around) : undefined,
    cameAt: () => metBy?.at,
    doubt: ({ screen }) =>
      findAll(screen, locator)
        .map((node) => doubtAboutLayer(node))
        .find(Boolean),
    isContradicted(met, final) {
      if (transient) return false;
      if (orToast && isAbsence && toastSaying(final, around.toastWindow(), locator)) return true;
      // Something that should be gone is back, or there are more or fewer than were counted.
      if ((isAbsence || expectation.count !== undefined) && findAll(final.screen, locator).length > 0) return true;
      return findAll(met.screen, locator).some((node) => {
        const now = sameElementIn(met, node, final);
        return now !== undefined && whatItSays(now) !== whatItSays(node);
      });
    },
  };
};

function dependsOnList({ locator, count, text, ...states }: ElementExpectation): boolean {
  // Which match is picked cannot change whether there is one.
  const merePresence = text === undefined && STATES.every((state) => states[state] === undefined);
  return count !== undefined || dependsOnOrder(merePresence ? { ...locator, pick: undefined } : locator);
}

/** What is merely covered is neither visible nor absent. */
function absenceProblem(seen: Timeline, locator: Locator): Problem | undefined {
  const { screen, foreground } = seen.latest;
  if (isPermissionPrompt(foreground)) return { seen: "a permission prompt hides the app" };
  const located = locate(screen, locator);
  if (located.status === "hidden" && isMerelyCovered(located.why)) return unfound(screen, locator, located);
  const nodes = located.status === "changed" ? [] : findAll(screen, locator);
  if (nodes.length > 0) return showing(screen, locator, nodes, "it is there");
  const spot = blindSpot(screen);
  if (spot) return spot;
  const page = coveredPage(seen);
  if (!page || !wasThere(locate(page, locator))) return undefined;
  return { seen: "it was last seen on the page that a dialog now covers", hint: hintFor("behind a dialog") };
}

function wasThere(located: Located): boolean {
  return located.status === "hidden" ? isMerelyCovered(located.why) : ["found", "ambiguous"].includes(located.status);
}

function presenceProblem(screen: Screen, expectation: ElementExpectation): Problem | undefined {
  const { locator, count: wanted } = expectation;
  const located = locate(screen, locator);
  const isCovered = located.status === "hidden" && isMerelyCovered(located.why);
  if (located.status !== "found" && (wanted === undefined || isCovered)) return unfound(screen, locator, located);
  if (wanted !== undefined && hasUnreadPopup(screen)) return blindSpot(screen);
  const nodes = located.status === "changed" ? [] : findAll(screen, locator);
  const { min, max } = rangeOf(wanted);
  if (nodes.length < min || nodes.length > max)
    return showing(screen, locator, nodes, `there are ${count(nodes.length, "element")}`);
  const seen = nodes.map((node) => conditionProblem(node, expectation)).find(Boolean);
  return seen ? showing(screen, locator, nodes, seen) : undefined;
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

function whatItSays(node: UiNode): string {
  return JSON.stringify([textOf(node), node.contentDescription, STATES.map((state) => stateOf(node, state))]);
}

function unfound(screen: Screen, locator: Locator, located: Exclude<Located, { status: "found" }>): Problem {
  const { seen, extra } = notFound(screen, locator, located);
  return { seen, hint: extra.hint, candidates: extra.candidates };
}

function showing(screen: Screen, locator: Locator, nodes: UiNode[], seen: string): Problem {
  const shown = nodes.slice(0, MAX_CANDIDATES);
  return {
    seen,
    candidates: () => (shown.length > 0 ? shown.map((node) => candidateOf(screen, node)) : nearMisses(screen, locator)),
  };
}

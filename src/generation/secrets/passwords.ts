import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import type { AppSession } from "../../replay/index.ts";
import type { Screen } from "../../screen/screen.ts";
import { fieldFor, groupRuns } from "../proposal/targets.ts";
import { isLiteral, type JourneyVariables } from "./variables.ts";

const PASSWORD_WORDS = /passw|passcode|pwd|(?<![a-z])pin(?![a-z])/i;

/**
 * The step with a secret variable for each text that goes into a password field. A step is stored whether or not it
 * gets as far as typing, so literal text is refused where its field cannot be seen.
 */
export function withoutPasswords(step: Step, screen: Screen, variables: JourneyVariables): Step {
  // Whether the next step acts on this very screen. A later one may have a password field under the same locator.
  let seen = true;
  const hide = (member: Step): Step => {
    if (member.action === "group") {
      seen &&= groupRuns(variables.fill(member), screen);
      return { ...member, steps: member.steps.map(hide) };
    }
    if (member.action !== "inputText") {
      seen &&= member.action === "clearText";
      return member;
    }
    const field = fieldFor(screen, variables.fill(member.locator));
    // Typing may move the focus.
    const known = seen && field && (member.locator || member === firstOf(step));
    if (field?.password || (!known && PASSWORD_WORDS.test(JSON.stringify(member.locator ?? "")))) {
      return { ...member, text: variables.password(member.text) };
    }
    if (known || !isLiteral(member.text)) return member;
    const message = `The step ${describeStep(member)} types into a field that cannot be seen yet, and may be a password's.`;
    throw new Failure("ACTION_UNSUPPORTED", message, {
      hint: `Bring the field on screen first, or type \${NAME} instead. Set TAPHOUND_VAR_NAME for a secret; for other text, start with \`--var NAME=value\`.`,
    });
  };
  return variables.conceal(hide(step));
}

function firstOf(step: Step | undefined): Step | undefined {
  return step?.action === "group" ? firstOf(step.steps[0]) : step;
}

/** The executor learns that a field is a password's when it types, which a tap may have kept from us. */
export function withTypedPasswords(step: Step, { secrets }: AppSession, variables: JourneyVariables): Step {
  // A secret that a variable holds reads as that variable, and any other is one that the executor added.
  const isPassword = (text: string): boolean => /^•+$/.test(secrets.mask(text)) && secrets.appearsIn(text);
  const hide = (member: Step): Step => {
    if (member.action === "group") return { ...member, steps: member.steps.map(hide) };
    if (member.action !== "inputText") return member;
    return isPassword(variables.fill(member.text)) ? { ...member, text: variables.password(member.text) } : member;
  };
  return variables.conceal(hide(step));
}

import { runsOn } from "../../journey/actions/group.ts";
import { describeStep } from "../../journey/describe.ts";
import { holdsSteps, type Step } from "../../journey/step-schema.ts";
import { editsField } from "../../journey/steps.ts";
import { partsOf } from "../../journey/template.ts";
import { mapStepTexts } from "../../journey/texts.ts";
import { Failure } from "../../platform/failure.ts";
import type { Screen } from "../../screen/screen.ts";
import { PASSWORD_WORDS } from "../../secrets/typed-text.ts";
import { fieldFor, fieldLocatorOf } from "../proposal/targets.ts";
import type { JourneyVariables } from "./variables.ts";

/**
 * The step with a secret variable for each text that goes into a password field. A step is stored even if it never
 * gets as far as typing, so literal text is refused where we cannot see what kind of field it is for.
 */
export function withoutPasswords(step: Step, screen: Screen, variables: JourneyVariables): Step {
  // Whether the step being visited will find this screen. On another, the same locator may find a password field.
  let sameScreen = true;
  // Editing a field leaves the screen as it is, but may move the focus.
  let sameFocus = true;
  const hide = (member: Step): Step => {
    if (holdsSteps(member)) {
      sameScreen &&= member.action === "group" && runsOn(screen, variables.fill(member));
      return { ...member, steps: member.steps.map(hide) };
    }
    // A bridge's inner steps are an External Flow's, which the project holds already.
    if (!editsField(member)) {
      sameScreen = false;
      return member;
    }
    const locator = fieldLocatorOf(member);
    const field = fieldFor(screen, variables.fill(locator));
    const isSeen = sameScreen && field !== undefined && (locator !== undefined || sameFocus);
    sameFocus = false;
    const isPassword = field?.password || (!isSeen && PASSWORD_WORDS.test(JSON.stringify(locator ?? "")));
    return mapTyped(member, (text) => {
      if (isPassword) return variables.password(text);
      if (isSeen || partsOf(text).every((part) => part === "" || typeof part !== "string")) return text;
      const message = `The step ${describeStep(member)} types into a field that cannot be seen yet, and may be a password's.`;
      throw new Failure("ACTION_UNSUPPORTED", message, {
        hint: `Bring the field on screen first, or type \${NAME} instead. Set TAPHOUND_VAR_NAME for a secret; for other text, start with \`--var NAME=value\`.`,
      });
    });
  };
  return variables.conceal(hide(step));
}

/** The step after it has run. Some fields become a password's only when they are tapped, and only the executor sees that. */
export function withTypedPasswords(step: Step, variables: JourneyVariables): Step {
  const { passwords } = variables.secrets;
  return variables.conceal(
    mapTyped(step, (text) => (passwords.includes(variables.fill(text)) ? variables.password(text) : text)),
  );
}

function mapTyped(step: Step, change: (text: string) => string): Step {
  return mapStepTexts(step, (text, kind) => (kind === "typed" ? change(text) : text));
}

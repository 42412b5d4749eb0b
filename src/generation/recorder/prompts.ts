import type { Questions } from "../../journey/actions/definition.ts";
import { ACTIONS, type Action, definitionOf } from "../../journey/step-schema.ts";
import type { Ask, Choice } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { isEnabled, stateOf } from "../../screen/node.ts";
import { outlineEntries } from "../../screen/outline.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { fieldFor } from "../proposal/targets.ts";

const LINE_WIDTH = 110;

/** Thrown by a question that the person does not want to answer after all. */
const GO_BACK = Symbol("go back");

const FITS = {
  any: () => true,
  clickable: (node) => !!stateOf(node, "clickable") || node.editable,
  field: (node) => node.editable,
  scrollable: (node) => node.scrollable,
} satisfies Record<string, (node: UiNode) => boolean>;

export interface Prompting {
  ask: Ask;
  screen: Screen;
  secrets: Secrets;
  externalFlows: readonly string[];
}

/** A step as a person has described it, before it is checked and its defaults are filled in. */
type Answers = { action: Action; flow?: string };

export function actionChoices(actions: readonly Action[]): Choice<Action>[] {
  return actions.map((action) => ({ label: action, value: action, hint: definitionOf({ action }).summary }));
}

/** Asks an action's own questions about one screen. Undefined if the person went back. */
export async function askStep(action: Action, prompting: Prompting): Promise<Answers | undefined> {
  try {
    return await new ScreenQuestions(prompting).step(action);
  } catch (error) {
    if (error === GO_BACK) return undefined;
    throw error;
  }
}

class ScreenQuestions implements Questions {
  readonly externalFlows: readonly string[];
  readonly #ask: Ask;
  readonly #screen: Screen;
  readonly #secrets: Secrets;

  constructor({ ask, screen, secrets, externalFlows }: Prompting) {
    this.externalFlows = externalFlows;
    this.#ask = ask;
    this.#screen = screen;
    this.#secrets = secrets;
  }

  async step(action: Action): Promise<Answers> {
    return { action, ...(await definitionOf({ action }).ask?.(this)) };
  }

  async simpleStep(question: string): Promise<Answers> {
    const simple = ACTIONS.filter((action) => !definitionOf({ action }).inner);
    return await this.step(await this.#ask.select(question, actionChoices(simple)));
  }

  async element(question: string, kind?: "clickable" | "field"): Promise<Locator> {
    const choices = this.#elements(FITS[kind ?? "any"]);
    if (choices.length === 0)
      throw new Failure("ACTION_UNSUPPORTED", "No element on this screen can take that action.");
    const locator = await this.#selectOrNone(question, choices, "Go back");
    if (!locator) throw GO_BACK;
    return locator;
  }

  container(question: string): Promise<Locator | undefined> {
    return this.#selectOrNone(question, this.#elements(FITS.scrollable), "The screen");
  }

  async text(question: string, secret = false): Promise<string> {
    const text = await this.#ask.text(question, { secret });
    if (!text) throw GO_BACK;
    return text;
  }

  textFor(field: Locator): Promise<string> {
    return fieldFor(this.#screen, field)?.password ? this.text("Which password?", true) : this.text("Which text?");
  }

  select<const T extends string>(question: string, values: readonly T[]): Promise<T>;
  select<const T extends string>(question: string, values: readonly T[], none: string): Promise<T | undefined>;
  select<const T extends string>(question: string, values: readonly T[], none?: string): Promise<T | undefined> {
    const choices = values.map((value) => ({ label: value, value }));
    return none === undefined ? this.#ask.select(question, choices) : this.#selectOrNone(question, choices, none);
  }

  confirm(question: string): Promise<boolean> {
    return this.#ask.confirm(question);
  }

  #selectOrNone<T>(question: string, choices: readonly Choice<T>[], none: string): Promise<T | undefined> {
    return this.#ask.select<T | undefined>(question, [...choices, { label: none, value: undefined }]);
  }

  #elements(fits: (node: UiNode) => boolean): Choice<Locator>[] {
    return outlineEntries(this.#screen)
      .filter(({ node }) => isEnabled(node) && fits(node))
      .map(({ locator, line }) => ({ label: shorten(this.#secrets.mask(line), LINE_WIDTH), value: locator }));
  }
}

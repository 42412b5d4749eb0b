import { ACTIONS, type Action, KEY_CODES, SCENARIOS } from "../../journey/step-schema.ts";
import type { Ask, Choice } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { isEnabled, stateOf } from "../../screen/node.ts";
import { type OutlineEntry, outlineEntries } from "../../screen/outline.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { DEFAULT_RETURN_TIMEOUT_MS, SCENARIO_DESCRIPTIONS } from "../proposal/bridges.ts";
import { fieldFor } from "../proposal/targets.ts";

/** A step as a person has described it, before its defaults are filled in. */
export type Draft = { action: Action } & Record<string, unknown>;

const LINE_WIDTH = 110;

const HINTS: Record<Action, string> = {
  click: "tap an element",
  longClick: "press and hold an element",
  doubleClick: "tap an element twice",
  inputText: "type into a field",
  clearText: "empty a field",
  swipe: "swipe once",
  scrollTo: "scroll until a text shows",
  drag: "drag one element onto another",
  back: "press Back",
  wait: "wait for the screen to rest",
  pressKey: "press Enter or another key",
  hideKeyboard: "close the keyboard",
  openLink: "open a deep link",
  rotate: "turn the device",
  relaunch: "restart the app",
  screenshot: "save a picture in the report",
  bridge: "tap something that opens another app",
  group: "steps for something that only sometimes shows",
};

const DIRECTIONS = ["up", "down", "left", "right"];

/** Thrown by a question whose answer is "never mind". */
const GO_BACK = Symbol("go back");

const plain = <T extends string>(values: readonly T[]): Choice<T>[] => values.map((value) => ({ label: value, value }));
const takesClicks = (node: UiNode): unknown => stateOf(node, "clickable") || node.editable;

export function actionChoices(without: readonly Action[] = []): Choice<Action>[] {
  return ACTIONS.filter((action) => !without.includes(action)).map((value) => ({
    label: value,
    value,
    hint: HINTS[value],
  }));
}

/** The questions with which a person describes one step on one screen, in `record` and in `generation manual`. */
export class StepPrompts {
  readonly #ask: Ask;
  readonly #screen: Screen;
  readonly #secrets: Secrets;
  readonly #entries: OutlineEntry[];
  readonly #externalFlows: readonly string[];

  constructor(ask: Ask, screen: Screen, secrets: Secrets, externalFlows: readonly string[] = []) {
    this.#ask = ask;
    this.#screen = screen;
    this.#secrets = secrets;
    this.#entries = outlineEntries(screen);
    this.#externalFlows = externalFlows;
  }

  action(): Promise<Action> {
    return this.#ask.select("Which action?", actionChoices(["bridge"]));
  }

  /** Undefined when the person went back. */
  async step(action: Action): Promise<Draft | undefined> {
    try {
      return { action, ...(await this.#fields(action)) };
    } catch (error) {
      if (error === GO_BACK) return undefined;
      throw error;
    }
  }

  async #fields(action: Action): Promise<object> {
    const ask = this.#ask;
    switch (action) {
      case "click":
        return { locator: await this.#element("Which element?", takesClicks) };
      case "longClick":
      case "doubleClick":
        return { locator: await this.#element("Which element?") };
      case "drag":
        return { locator: await this.#element("Drag which element?"), to: await this.#element("Onto which element?") };
      case "inputText": {
        const locator = await this.#element("Which field?", (node) => node.editable);
        const secret = fieldFor(this.#screen, locator)?.password;
        return { locator, text: await this.#text(secret ? "Which password?" : "Which text?", secret) };
      }
      case "clearText":
        return { locator: await this.#element("Which field?", (node) => node.editable) };
      case "swipe":
        return { locator: await this.#container("Swipe what?"), direction: await this.#direction() };
      case "scrollTo":
        return {
          container: await this.#container("Scroll what?"),
          direction: await this.#direction(),
          locator: { text: await this.#text("Until which text shows?") },
        };
      case "pressKey":
        return { key: await ask.select("Which key?", plain(Object.keys(KEY_CODES))) };
      case "openLink":
        return { url: await this.#text("Which link?") };
      case "rotate":
        return { orientation: await ask.select("Which way?", plain(["landscape", "portrait"])) };
      case "relaunch":
        return (await ask.confirm("Wipe the app's data too?")) ? { clearState: true } : {};
      case "screenshot":
        return { name: await this.#text("Under which name?") };
      case "bridge":
        return this.#bridge();
      case "group":
        return this.#group();
      default:
        return {};
    }
  }

  async #bridge(): Promise<object> {
    const triggerLocator = await this.#element("Which element opens the other app?", takesClicks);
    const scenario = await this.#ask.select("What for?", plain(SCENARIOS));
    const description = SCENARIO_DESCRIPTIONS[scenario] ?? (await this.#text("What is to be done there?"));
    const byHand = { label: "A person, at every replay", value: undefined };
    const flow = await this.#ask.select<string | undefined>("Who works the other app?", [
      ...plain(this.#externalFlows),
      byHand,
    ]);
    return { scenario, description, triggerLocator, returnTimeoutMs: DEFAULT_RETURN_TIMEOUT_MS, flow };
  }

  async #group(): Promise<object> {
    const when = { locator: await this.#element("Only when which element shows?") };
    const steps: Draft[] = [];
    do {
      const action = await this.#ask.select("Then which action?", actionChoices(["bridge", "group"]));
      steps.push({ action, ...(await this.#fields(action)) });
    } while (await this.#ask.confirm("Another step in the group?"));
    return { when, steps };
  }

  async #element(question: string, fits: (node: UiNode) => unknown = () => true): Promise<Locator> {
    const choices = this.#choices(fits);
    if (choices.length === 0)
      throw new Failure("ACTION_UNSUPPORTED", "No element on this screen can take that action.");
    const locator = await this.#ask.select<Locator | undefined>(question, [
      ...choices,
      { label: "Go back", value: undefined },
    ]);
    if (!locator) throw GO_BACK;
    return locator;
  }

  #container(question: string): Promise<Locator | undefined> {
    const whole = { label: "The screen", value: undefined };
    return this.#ask.select<Locator | undefined>(question, [...this.#choices((node) => node.scrollable), whole]);
  }

  #direction(): Promise<string> {
    return this.#ask.select("Which way does the finger move?", plain(DIRECTIONS));
  }

  async #text(question: string, secret = false): Promise<string> {
    const text = await this.#ask.text(question, { secret });
    if (!text) throw GO_BACK;
    return text;
  }

  #choices(fits: (node: UiNode) => unknown): Choice<Locator>[] {
    return this.#entries
      .filter(({ node }) => isEnabled(node) && fits(node))
      .map(({ locator, line }) => ({ label: shorten(this.#secrets.mask(line), LINE_WIDTH), value: locator }));
  }
}

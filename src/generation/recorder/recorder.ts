import type { Expectation } from "../../journey/expectation-schema.ts";
import { describeExpectation } from "../../journey/expectation-schema.ts";
import { ACTIONS, type Action, type Step } from "../../journey/step-schema.ts";
import type { Ask, Choice, Progress } from "../../platform/ask.ts";
import { toFailure } from "../../platform/failure.ts";
import type { AppSession, ScreenSample } from "../../replay/index.ts";
import { holdsSecret } from "../../secrets/conceal.ts";
import { externalFlowNames } from "../../workspace/flows/files.ts";
import { lastSample, settledSample } from "../engine/look.ts";
import { perform } from "../engine/perform.ts";
import { bindExternalFlow, withBoundFlow } from "../proposal/bridges.ts";
import { parseStep } from "../proposal/parse.ts";
import { storable, withActivityBefore } from "../proposal/prepare.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { AFTER_LAUNCH } from "../session/device-state.ts";
import { actionChoices, askStep } from "./prompts.ts";
import { suggestExpectations } from "./suggest.ts";

type MenuItem = Action | "finish" | "cancel";

const CANCEL: Choice<MenuItem> = { label: "cancel", value: "cancel", hint: "save nothing" };
const FINISH: Choice<MenuItem> = { label: "finish", value: "finish", hint: "save the Journey" };

interface RecorderSetup {
  app: AppSession;
  root: string;
  variables: JourneyVariables;
  ask: Ask;
  progress: Progress;
}

/** Asks for one step after another, runs each, and keeps those that pass. */
export class Recorder {
  readonly steps: Step[] = [];
  readonly #setup: RecorderSetup;
  #deviceState = AFTER_LAUNCH;

  constructor(setup: RecorderSetup) {
    this.#setup = setup;
  }

  async run(first: ScreenSample): Promise<"finish" | "cancel"> {
    const { app, variables, ask, progress } = this.#setup;
    for (;;) {
      const { activity } = (lastSample(app) ?? first).foreground;
      const menu = [...actionChoices(ACTIONS), CANCEL, ...(this.steps.length > 0 ? [FINISH] : [])];
      const choice = await ask.select<MenuItem>(`Step ${this.steps.length + 1}, on ${activity}`, menu);
      if (choice === "finish" || choice === "cancel") return choice;
      try {
        await this.#add(choice);
      } catch (error) {
        const failure = toFailure(error);
        const canGoOn = failure.exitCode <= 2 || failure.code === "INPUT_UNAVAILABLE";
        if (!canGoOn || app.signal.aborted) throw failure;
        progress(variables.secrets.mask(`Not recorded. ${failure.message}`), "fail");
      }
    }
  }

  async #add(action: Action): Promise<void> {
    const { app, variables, progress } = this.#setup;
    const before = await settledSample(app);
    const asked = await this.#askStep(action, before);
    if (!asked) return;
    const deviceState = this.#deviceState;
    const placed = withActivityBefore(asked, before, app.packageName, deviceState);
    const step = storable(variables.adopt(placed), before.screen, variables);
    const done = await perform(app, step, { index: this.steps.length, variables, deviceState });
    if (done.failure) {
      if (done.acted)
        progress("The action was sent, so the app may be in a state that a replay will not reach.", "warn");
      throw done.failure;
    }
    this.#deviceState = done.deviceState;
    progress(done.report.description, "pass");
    for (const warning of done.warnings) progress(warning, "warn");
    const index = this.steps.push(done.step) - 1;
    // A group runs only sometimes, so what it changed now cannot be expected of every run.
    const expect = action === "group" ? undefined : await this.#askExpectation(before, done.sample);
    if (expect) this.steps[index] = { ...done.step, expect };
  }

  async #askStep(action: Action, { screen }: ScreenSample): Promise<Step | undefined> {
    const { root, variables, ask } = this.#setup;
    const externalFlows = externalFlowNames(root);
    const answers = await askStep(action, { ask, screen, secrets: variables.secrets, externalFlows });
    if (!answers) return undefined;
    if (answers.action !== "bridge" || !answers.flow) return parseStep(answers, "The step");
    // A bridge that names a Flow is valid only with the package that the Flow gives.
    const bound = bindExternalFlow(root, answers.flow);
    const step = parseStep({ ...answers, escapedPackageName: bound.escapedPackageName }, "The step");
    return step.action === "bridge" ? withBoundFlow(root, step, [bound]) : step;
  }

  async #askExpectation(before: ScreenSample, after: ScreenSample): Promise<Expectation | Expectation[] | undefined> {
    const { app, variables, ask } = this.#setup;
    const stayed = after.foreground.packageName === app.packageName;
    const choices = (stayed ? suggestExpectations(before.screen, after.screen) : [])
      .map((suggestion) => variables.conceal<Expectation>(suggestion))
      .map((value) => ({ label: describeExpectation(value), value }))
      // An app may show a secret in capitals or with spaces, and then no variable can stand for it.
      .filter(({ value }) => !holdsSecret(value, variables.secrets));
    if (choices.length === 0) return undefined;
    const chosen = await ask.select<Expectation | "several" | undefined>("What proves that it worked?", [
      ...choices,
      ...(choices.length > 1 ? [{ label: "Several of these", value: "several" as const }] : []),
      { label: "Expect nothing", value: undefined },
    ]);
    if (chosen !== "several") return chosen;
    const list = await ask.multiselect("Which of them?", choices);
    return list.length > 0 ? list : undefined;
  }
}

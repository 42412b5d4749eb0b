import { join } from "node:path";
import { openDevice } from "../../device/open.ts";
import { describeExpectation } from "../../journey/describe.ts";
import type { Expectation } from "../../journey/expectation-schema.ts";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import type { Action, Step } from "../../journey/step-schema.ts";
import type { Ask } from "../../platform/ask.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { type ExitCode, Failure, type FailureData, toFailure } from "../../platform/failure.ts";
import { jsonText, slug, writeFileAtomic } from "../../platform/files.ts";
import { count } from "../../platform/text.ts";
import type { ScreenSample } from "../../replay/index.ts";
import { AppSession, diagnose, launchApp, settle } from "../../replay/index.ts";
import { loadProject, type ProjectFlags } from "../../workspace/config.ts";
import { externalFlowNames } from "../../workspace/flows/files.ts";
import { refuseOldLayout, WORKSPACE } from "../../workspace/layout.ts";
import { arrive } from "../commands/observe.ts";
import { type SettingsFlags, settingsOf } from "../commands/start.ts";
import { outputPathOf, requireFree } from "../finalize/publish.ts";
import { bindExternalFlow, stampBridge } from "../proposal/bridges.ts";
import { parseStep } from "../proposal/parse.ts";
import { beginningOn, perform, storable } from "../proposal/perform.ts";
import { JourneyVariables, secretNotes, withoutUnused } from "../secrets/variables.ts";
import { actionChoices, StepPrompts } from "./prompts.ts";
import { suggestExpectations } from "./suggest.ts";

export interface RecordFlags extends ProjectFlags, SettingsFlags {
  name: string;
  output?: string;
  device?: string;
  force?: boolean;
}

export interface Recorded {
  status: "completed" | "cancelled" | "failed";
  exitCode: ExitCode;
  stepsRecorded: number;
  journey?: Journey;
  journeyPath?: string;
  message?: string;
  failure?: FailureData;
  warnings?: string[];
}

/** Lets a person build a Journey from lists in the terminal. Nothing is written unless they say so. */
export async function record(flags: RecordFlags, host: CommandContext): Promise<Recorded> {
  const { ask } = host;
  const project = loadProject(flags, host);
  const { root, backend, config } = project;
  refuseOldLayout(root);
  const output = flags.output ?? `${WORKSPACE.journeys}/${slug(flags.name).toLowerCase()}.json`;
  const destination = { journeyPath: outputPathOf(root, output), force: flags.force };
  requireFree(root, destination);
  const settings = settingsOf(flags);
  const variables = new JourneyVariables(settings.variables, host.env);
  if (!ask) {
    throw new Failure("MANUAL_STEP_REQUIRED", "`record` asks a person, and there is no terminal.", {
      hint: "Run it in a terminal. An agent builds a Journey with `taphound generation start`.",
    });
  }

  await using device = await openDevice({
    ...host,
    root,
    serial: flags.device,
    backend,
    config,
    label: "taphound record",
  });
  const { launch } = settings;
  await using app = new AppSession(device, { ...host, project, attended: true, secrets: variables.secrets, launch });
  const recorder = new Recorder(app, root, variables, ask);
  const save = async (): Promise<Pick<Recorded, "journey" | "journeyPath" | "warnings">> => {
    const { steps } = recorder;
    const used = withoutUnused({
      settings: { launch, variables: variables.declared },
      stepSecrets: variables.added,
      candidateSteps: steps,
    });
    const draft = { version: 1, name: flags.name, ...used.settings, steps };
    const journey = parseJourney(JSON.parse(JSON.stringify(draft)), "The recording");
    const journeyPath = join(root, destination.journeyPath);
    requireFree(root, destination);
    writeFileAtomic(journeyPath, jsonText(journey));
    return { journey, journeyPath, warnings: secretNotes({ added: used.stepSecrets }) };
  };
  let failure: Failure;
  try {
    await device.restore();
    await launchApp(app, launch);
    const finished = await recorder.run(await arrive(app));
    const stepsRecorded = recorder.steps.length;
    if (finished) return { status: "completed", exitCode: 0, stepsRecorded, ...(await save()) };
    return { status: "cancelled", exitCode: 0, stepsRecorded };
  } catch (error) {
    failure = await diagnose(app, error);
  }
  const stepsRecorded = recorder.steps.length;
  if (failure.code === "INTERRUPTED" && !host.signal.aborted)
    return { status: "cancelled", exitCode: 0, stepsRecorded };
  const canSave = stepsRecorded > 0 && !host.signal.aborted && failure.code !== "PUBLISH_DESTINATION_EXISTS";
  const saved = canSave && (await ask.confirm(`${failure.message} Save the ${count(stepsRecorded, "step")} so far?`));
  const { exitCode, message } = failure;
  return {
    status: "failed",
    exitCode,
    stepsRecorded,
    message,
    failure: failure.toJSON(),
    ...(saved && (await save())),
  };
}

class Recorder {
  readonly steps: Step[] = [];
  readonly #app: AppSession;
  readonly #root: string;
  readonly #variables: JourneyVariables;
  readonly #ask: Ask;

  constructor(app: AppSession, root: string, variables: JourneyVariables, ask: Ask) {
    this.#app = app;
    this.#root = root;
    this.#variables = variables;
    this.#ask = ask;
  }

  /** Whether the person finished, rather than cancelled. */
  async run(first: ScreenSample): Promise<boolean> {
    const app = this.#app;
    for (let { activity } = first.foreground; ; activity = app.watch.last?.foreground.activity ?? activity) {
      const choice = await this.#ask.select<Action | "finish" | "cancel">(
        `Step ${this.steps.length + 1}, on ${activity}`,
        [
          ...actionChoices(),
          { label: "cancel", value: "cancel", hint: "save nothing" },
          ...(this.steps.length > 0 ? [{ label: "finish", value: "finish" as const, hint: "save the Journey" }] : []),
        ],
      );
      if (choice === "finish" || choice === "cancel") return choice === "finish";
      try {
        await this.#add(choice);
      } catch (error) {
        const failure = toFailure(error);
        const canGoOn = failure.exitCode <= 2 || failure.code === "INPUT_UNAVAILABLE";
        if (!canGoOn || app.signal.aborted) throw failure;
        app.options.progress(app.secrets.mask(`Not recorded. ${failure.message}`), "fail");
      }
    }
  }

  async #add(action: Action): Promise<void> {
    const [app, variables, root] = [this.#app, this.#variables, this.#root];
    const { progress } = app.options;
    const { sample } = await settle(app.watch);
    const draft = await new StepPrompts(this.#ask, sample.screen, app.secrets, externalFlowNames(root)).step(action);
    if (!draft) return;
    const { flow, ...fields } = draft;
    let step = parseStep(fields, "The step");
    if (step.action === "bridge" && typeof flow === "string") {
      step = stampBridge(root, { ...step, flow }, [bindExternalFlow(root, flow)]);
    }
    step = storable(variables.adopt(beginningOn(step, app, sample)), sample.screen, variables);
    const done = await perform(app, step, variables, { index: this.steps.length });
    app.files.clear();
    if (done.failure || !done.sample) {
      if (done.acted)
        progress("The action was sent, so the app may be in a state that a replay will not reach.", "warn");
      throw done.failure;
    }
    progress(done.report.description, "pass");
    for (const warning of done.warnings) progress(warning, "warn");
    this.steps.push(done.step);
    // A group's screen shows only sometimes, and so does what changes with it.
    const expect = action === "group" ? undefined : await this.#expectation(sample, done.sample);
    if (expect) this.steps[this.steps.length - 1] = { ...done.step, expect };
  }

  async #expectation(before: ScreenSample, after: ScreenSample): Promise<Expectation | Expectation[] | undefined> {
    const { secrets, packageName } = this.#app;
    const stayed = after.foreground.packageName === packageName;
    const choices = (stayed ? suggestExpectations(before.screen, after.screen) : [])
      .map((suggestion) => this.#variables.conceal<Expectation>(suggestion))
      .map((value) => ({ label: describeExpectation(value), value }))
      // A secret that the app shows in another spelling cannot be put as its variable.
      .filter(({ label }) => !secrets.appearsIn(label.replace(/\$\{\w+\}/g, "")));
    if (choices.length === 0) return undefined;
    const chosen = await this.#ask.select<Expectation | "several" | undefined>("What proves that it worked?", [
      ...choices,
      ...(choices.length > 1 ? [{ label: "Several of these", value: "several" as const }] : []),
      { label: "Expect nothing", value: undefined },
    ]);
    if (chosen !== "several") return chosen;
    const list = await this.#ask.multiselect("Which of them?", choices);
    return list.length > 0 ? list : undefined;
  }
}

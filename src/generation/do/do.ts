import { type Device, openDevice } from "../../device/open.ts";
import type { Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import type { FileContent } from "../../platform/files.ts";
import { AppSession, type Handover } from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { chooseBackend, loadProjectIfAny, type Project, type ProjectFlags } from "../../workspace/config.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { explain } from "../engine/look.ts";
import { perform } from "../engine/perform.ts";
import { launch } from "../engine/replay.ts";
import { storable } from "../proposal/prepare.ts";
import { withTypedPasswords } from "../secrets/passwords.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { answerOf, type DoAnswer } from "./answer.ts";
import { chooseApp } from "./choose-app.ts";
import { Gate, projectRules } from "./gate.ts";
import { readSteps, variablesFor } from "./input.ts";
import { appendSteps, openJourney, type Saved } from "./save.ts";

/** The driver holds the device's one UiAutomation connection, which other tools may want. */
const WARM_FOR_MS = 30_000;

export interface DoFlags extends ProjectFlags {
  steps?: string;
  launch?: boolean;
  save?: string;
  confirm?: boolean;
  screenshot?: boolean;
  restore?: boolean;
  var?: string[];
  device?: string;
}

/** What the steps came to. */
export interface Tried {
  reports: StepReport[];
  /** The steps that passed, as a Journey holds them. */
  passed: Step[];
  notTried: number;
  /** The steps' screenshots and layouts. */
  files: Map<string, FileContent>;
  warnings: string[];
  failure?: Failure;
  saved?: Saved;
}

interface Trial {
  app: AppSession;
  gate: Gate;
  variables: JourneyVariables;
  flags: DoFlags;
  outsideApp: boolean;
}

/** Runs steps on the app as it is now. All that can be refused without a device is refused first. */
export async function runDo(flags: DoFlags, context: CommandContext): Promise<DoAnswer> {
  const root = resolveProject(context.cwd, flags.project);
  const named = loadProjectIfAny(flags, context);
  checkFlags(flags, named);
  const journey = flags.save === undefined ? undefined : openJourney(root, flags.save);
  const variables = variablesFor(root, journey, flags, context);
  const steps = flags.steps === undefined ? [] : await readSteps(flags.steps, root, variables, context);
  const gate = new Gate(projectRules(root, named), flags, context);
  gate.refuseForbidden(variables.fill(steps));

  await using device = await openDevice({
    ...context,
    root,
    serial: flags.device,
    backend: named?.backend ?? chooseBackend(flags.backend, context.env),
    config: named?.config,
    label: "taphound do",
    keepWarm: true,
    warmForMs: WARM_FOR_MS,
  });
  try {
    if (steps.length === 0 && !flags.launch) return { status: "restored", exitCode: 0, steps: [] };
    const { project, outsideApp, warning } = await chooseApp(device, { named, flags, first: steps[0], context });
    const attach = flags.launch ? undefined : {};
    await using app = new AppSession(device, {
      ...context,
      project,
      attended: true,
      values: variables.values,
      attach,
    });
    const tried = await trySteps({ app, gate, variables, flags, outsideApp }, steps);
    if (warning) tried.warnings.unshift(warning);
    try {
      if (journey) tried.saved = appendSteps(journey, tried.passed, { variables, launched: !!flags.launch });
    } catch (error) {
      // The steps have run, so their answer must not be lost with the file.
      const unsaved = toFailure(error);
      tried.failure ??= unsaved;
      tried.warnings.push(`Nothing was saved: ${unsaved.message}`);
    }
    return await answerOf(app, tried, flags);
  } finally {
    await leave(device, flags, context);
  }
}

function checkFlags({ steps, launch, restore, activity, save, screenshot }: DoFlags, named: Project | undefined): void {
  const refuse = (message: string, hint: string): never => {
    throw new Failure("CONFIG_INVALID", message, { hint });
  };
  if (steps === undefined && !launch && (!restore || save || screenshot)) {
    refuse("`do` needs STEPS, or --launch.", "Run `taphound do --help`. `taphound observe` only shows the screen.");
  }
  if (launch && !named)
    refuse(
      "--launch needs an app, and there is no config.",
      "Pass --package com.example.app, or run `taphound context generate` to write the config.",
    );
  if (activity && !launch) refuse("--activity says what --launch starts.", "Add --launch, or leave --activity out.");
}

/** Otherwise the driver stays warm and the device stays as the steps changed it, for the next `do`. */
async function leave(device: Device, { restore }: DoFlags, { signal }: CommandContext): Promise<void> {
  if (restore || signal.aborted) await device.reset();
}

/** Stops at the first step that does not pass. It never throws, since earlier steps may have acted. */
async function trySteps({ app, gate, variables, flags, outsideApp }: Trial, steps: readonly Step[]): Promise<Tried> {
  const tried: Tried = { reports: [], passed: [], notTried: steps.length, files: new Map(), warnings: [] };
  let deviceState = { outsideApp };
  let previous: Handover | undefined;
  try {
    if (flags.launch) await launch(app);
    else await app.prepared;
    for (const [index, step] of steps.entries()) {
      let kept = step;
      const done = await perform(app, step, {
        index,
        variables,
        deviceState,
        previous,
        // The caller has seen the first step's screen. A later one may still be loading, and gets the time of a replay.
        readyTimeoutMs: index > 0 || flags.launch ? app.timeoutMs : undefined,
        async beforeAct(sample) {
          const { packageName, activity } = sample.foreground;
          const before = packageName === app.packageName ? activity : undefined;
          const placed = { ...step, activity: { before, ...step.activity } };
          if (flags.save) kept = storable(placed, sample.screen, variables);
          await gate.check(app, variables.fill(step), sample);
        },
        beforeInner: (inner, sample) => gate.check(app, inner, sample),
      });
      tried.notTried--;
      tried.reports.push(done.report);
      for (const [path, content] of done.files) tried.files.set(path, content);
      if (done.failure && done.acted && flags.save) {
        tried.warnings.push(`Step ${index + 1} acted but is not saved, so a replay may not reach this screen.`);
      }
      if (done.failure) return { ...tried, failure: gate.refusal ?? done.failure };
      const activity = { ...kept.activity, after: done.step.activity?.after };
      const stored = step.action === "bridge" ? done.step : withTypedPasswords(kept, variables);
      tried.passed.push({ ...stored, activity });
      tried.warnings.push(...done.warnings.map((warning) => `Step ${index + 1}: ${warning}`));
      ({ deviceState, handover: previous } = done);
    }
    // No final watch, but a crash that is already in the log must not pass.
    await app.confirmHealth();
    return tried;
  } catch (error) {
    // The last step is what the app died of.
    if (tried.notTried === 0) tried.passed.pop();
    return { ...tried, failure: await explain(app, error) };
  }
}

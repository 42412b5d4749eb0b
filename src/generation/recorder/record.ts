import { join } from "node:path";
import { openDevice } from "../../device/open.ts";
import type { Journey } from "../../journey/schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { type ExitCode, Failure, type FailureData } from "../../platform/failure.ts";
import { jsonText, slug } from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { count } from "../../platform/text.ts";
import { loadProject, type ProjectFlags } from "../../workspace/config.ts";
import { refuseOldLayout, WORKSPACE } from "../../workspace/layout.ts";
import { textOf } from "../commands/text.ts";
import { newApp } from "../engine/attach.ts";
import { explain } from "../engine/look.ts";
import { launch } from "../engine/replay.ts";
import { checkDestination, outputPathOf, writeJourney } from "../finalize/destination.ts";
import { JourneyVariables, secretNotes, withoutUnusedSecrets } from "../secrets/variables.ts";
import { journeyOf } from "../session/journey.ts";
import { type SettingsFlags, settingsOf } from "../session/settings.ts";
import { Recorder } from "./recorder.ts";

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
export async function record(flags: RecordFlags, context: CommandContext): Promise<Recorded> {
  const { ask, progress, signal, env } = context;
  const project = loadProject(flags, context);
  const { root, backend, config } = project;
  refuseOldLayout(root);
  const output = flags.output ?? `${WORKSPACE.journeys}/${slug(flags.name).toLowerCase()}.json`;
  const destination = { journeyPath: outputPathOf(root, output), force: flags.force };
  checkDestination(root, destination);
  const settings = settingsOf(flags, env);
  const variables = new JourneyVariables(settings.variables, env);
  if (!ask) {
    throw new Failure("MANUAL_STEP_REQUIRED", "`record` asks a person, and there is no terminal.", {
      hint: "Run it in a terminal. An agent builds a Journey with `taphound generation start`.",
    });
  }

  await using device = await openDevice({
    ...context,
    root,
    serial: flags.device,
    backend,
    config,
    label: "taphound record",
  });
  await using app = newApp(device, { project, launch: settings.launch, variables, context });
  const recorder = new Recorder({ app, root, variables, ask, progress });
  const { steps } = recorder;
  const save = (): Pick<Recorded, "journey" | "journeyPath" | "warnings"> => {
    const draft = {
      settings: { ...settings, variables: variables.declared },
      stepSecrets: variables.added,
      // An earlier step may hold a text that a later one typed as a password.
      candidateSteps: variables.conceal(steps),
    };
    const journey = journeyOf(draft, flags.name, "The recording");
    writeJourney(root, destination, { journey: jsonText(journey), sha256: canonicalHash(journey) });
    const warnings = secretNotes(withoutUnusedSecrets(draft).stepSecrets);
    return { journey, journeyPath: join(root, destination.journeyPath), warnings };
  };
  const cancelled = (): Recorded => ({ status: "cancelled", exitCode: 0, stepsRecorded: steps.length });
  try {
    if ((await recorder.run(await launch(app))) === "cancel") return cancelled();
    return { status: "completed", exitCode: 0, stepsRecorded: steps.length, ...save() };
  } catch (error) {
    const failure = await explain(app, error);
    const { code, exitCode, message } = failure;
    // Ctrl-C at a question cancels the question, and sends no signal.
    if (code === "INTERRUPTED" && !signal.aborted) return cancelled();
    const canSave = steps.length > 0 && !signal.aborted && code !== "PUBLISH_DESTINATION_EXISTS";
    const saves = canSave && (await ask.confirm(`${message} Save the ${count(steps.length, "step")} so far?`));
    const saved = saves ? save() : {};
    return { status: "failed", exitCode, stepsRecorded: steps.length, message, failure: failure.toJSON(), ...saved };
  }
}

export function render(answer: Recorded): string {
  const { failure, journeyPath, stepsRecorded } = answer;
  const lines = [
    failure && `${failure.code}: ${failure.message}\n${failure.hint}`,
    journeyPath
      ? `Saved ${count(stepsRecorded, "step")}. Replay it: taphound verify ${journeyPath}`
      : "Nothing was saved.",
  ];
  return textOf(lines, answer);
}

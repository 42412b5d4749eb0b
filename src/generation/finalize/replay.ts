import type { Device } from "../../device/open.ts";
import { type Journey, type Launch, parseJourney } from "../../journey/schema.ts";
import { locatorOf } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { exitCodeOf, Failure, type FailureCode, type FailureData } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { AppSession, diagnose, launchApp, planRun, type RunPlan } from "../../replay/index.ts";
import type { RunRecord } from "../../report/report.ts";
import { prepareReportsDir, saveRun } from "../../report/run-folder.ts";
import { describeLocator } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { type Project, prepareReports } from "../../workspace/config.ts";
import { arrive } from "../commands/observe.ts";
import { type JourneyVariables, withoutUnused } from "../secrets/variables.ts";
import type { Session } from "../session/schema.ts";

/** The session's steps as a Journey, checked in full. */
export function journeyOf(session: Session, name: string): Journey {
  const journey = { version: 1, name, ...withoutUnused(session).settings, steps: session.candidateSteps };
  return parseJourney(JSON.parse(JSON.stringify(journey)), `The session ${session.id}`);
}

/** All that a replay needs, and a place for its report, before the device is touched. */
export function planReplay(project: Project, journey: Journey, variables: JourneyVariables, path?: string): RunPlan {
  prepareReports(project);
  prepareReportsDir(project.reportsDir, "`artifactsDir`");
  const file = { journey, sha256: canonicalHash(journey), provenance: "unpublished", path } as const;
  // A secret whose step was dropped may still be in the app's data.
  return { ...planRun(project, file, { env: variables.env }), secrets: variables.secretValues };
}

/** Cold-starts the app, for a session that has no step to replay, and waits for its first real screen. */
export async function launchFresh(
  device: Device,
  { project, launch, variables }: { project: Project; launch: Launch | undefined; variables: JourneyVariables },
  host: CommandContext,
): Promise<void> {
  await using app = new AppSession(device, { ...host, project, secrets: variables.secrets });
  try {
    await device.restore();
    await launchApp(app, variables.fill(launch));
    await arrive(app);
  } catch (error) {
    throw await diagnose(app, error);
  }
}

export interface Blame {
  code: FailureCode;
  /** What was replayed, to begin a sentence. */
  subject: string;
  /** The next move, given the index of the step that failed. */
  hint(stepIndex: number | undefined): string;
  details?: Record<string, unknown>;
}

/** Why a replay does not count, if it does not, with its report saved. Only the app's failures take `blame`'s code. */
export function failureOfReplay({ project, file }: RunPlan, record: RunRecord, blame: Blame): Failure | undefined {
  const { primaryFailure, steps, fallbackUsed } = record.report;
  if (primaryFailure?.phase === "install")
    return new Failure(primaryFailure.code, primaryFailure.message, primaryFailure);
  if (!primaryFailure && !fallbackUsed) return undefined;
  const { reportPath } = saveRun(project.reportsDir, record);
  const stepIndex = primaryFailure
    ? primaryFailure.stepIndex
    : steps.find(({ locator }) => locator?.fallbackUsed)?.index;
  const step = stepIndex === undefined ? undefined : file.journey.steps[stepIndex];
  const where = stepIndex === undefined ? "" : ` at step index ${stepIndex}, ${steps[stepIndex]?.description}`;
  const why = primaryFailure
    ? `${primaryFailure.code}: ${primaryFailure.message}${nearestOf(primaryFailure)}`
    : "It needed a fallback label.";
  const own =
    primaryFailure && (exitCodeOf(primaryFailure.code) !== 1 || primaryFailure.code === "MANUAL_STEP_REQUIRED");
  const hint = own ? primaryFailure.hint : blame.hint(stepIndex);
  return new Failure(
    own ? primaryFailure.code : blame.code,
    `${blame.subject} failed${where}. ${why} The report is ${reportPath}`,
    {
      hint,
      details: {
        ...blame.details,
        reportPath,
        primaryFailure: primaryFailure ? { ...primaryFailure, stepIndex: stepIndex ?? null } : null,
        failedStep: step
          ? {
              stepIndex,
              action: step.action,
              activity: step.activity ?? null,
              locator: locatorOf(step),
              expectation: step.expect,
            }
          : null,
        recovery: [hint],
      },
    },
  );
}

/** What stood on the screen instead often shows the cause, such as a count that the session has raised. */
function nearestOf({ details }: Pick<FailureData, "details">): string {
  const [nearest] = (details?.candidates ?? []) as { locator: Locator; text?: string }[];
  if (!nearest) return "";
  return ` The nearest is ${describeLocator(nearest.text ? { text: nearest.text } : nearest.locator)}.`;
}

/** How to get back to before a step that did not replay. */
export function repairHint({ id, candidateSteps, baseFlow, settings }: Session, stepIndex: number | undefined): string {
  const leftOver = settings.launch?.clearState
    ? ""
    : " If data that the session left in the app is the cause, ask the user whether it may be wiped, and give `generation finalize` the flag --clear-state.";
  if (stepIndex === undefined || stepIndex < (baseFlow?.stepCount ?? 0)) return `Read the report.${leftOver}`;
  const steps = candidateSteps.length - stepIndex;
  return `Read the report. \`taphound generation undo --session ${id} --steps ${steps}\` goes back to before that step.${leftOver}`;
}

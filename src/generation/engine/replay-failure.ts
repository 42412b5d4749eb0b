import { locatorOf } from "../../journey/step-schema.ts";
import { exitCodeOf, Failure, type FailureCode } from "../../platform/failure.ts";
import type { RunPlan } from "../../replay/index.ts";
import type { ReportFailure, RunRecord } from "../../report/report.ts";
import { saveRun } from "../../report/run-folder.ts";
import { describeLocator } from "../../screen/locate.ts";

/** How to word a replay that the app failed. */
export interface Blame {
  code: FailureCode;
  /** What was replayed, to begin a sentence. */
  subject: string;
  /** The next move, given the index of the step that failed. */
  hint(stepIndex: number | undefined): string;
  details?: Record<string, unknown>;
}

/** Why a replay does not count, if it does not, with its report saved. A failure that is not the app's keeps its code. */
export function failureOfReplay({ project, file }: RunPlan, record: RunRecord, blame: Blame): Failure | undefined {
  const { primaryFailure: cause, steps, fallbackUsed } = record.report;
  if (cause?.phase === "install") return new Failure(cause.code, cause.message, cause);
  if (!cause && !fallbackUsed) return undefined;
  const { reportPath } = saveRun(project.reportsDir, record);
  const stepIndex = cause ? cause.stepIndex : steps.find(({ locator }) => locator?.fallbackUsed)?.index;
  const step = stepIndex === undefined ? undefined : file.journey.steps[stepIndex];
  const where = stepIndex === undefined ? "" : ` at step ${stepIndex + 1}, ${steps[stepIndex]?.description}`;
  const why = cause ? `${cause.code}: ${cause.message}${nearestOf(cause)}` : "It needed a fallback label.";
  const notTheApp = cause && (exitCodeOf(cause.code) !== 1 || cause.code === "MANUAL_STEP_REQUIRED");
  const { code, hint } = notTheApp ? cause : { code: blame.code, hint: blame.hint(stepIndex) };
  const failedStep = step && {
    stepIndex,
    action: step.action,
    activity: step.activity ?? null,
    locator: locatorOf(step),
    expectation: step.expect,
  };
  return new Failure(code, `${blame.subject} failed${where}. ${why} The report is ${reportPath}`, {
    hint,
    details: {
      ...blame.details,
      reportPath,
      primaryFailure: cause ? { ...cause, stepIndex: stepIndex ?? null } : null,
      failedStep: failedStep ?? null,
      recovery: [hint],
    },
  });
}

/** What the screen showed instead often gives the cause, such as a count that the session's own steps have raised. */
function nearestOf({ details }: ReportFailure): string {
  const nearest = details?.candidates?.[0];
  if (!nearest) return "";
  return ` The nearest is ${describeLocator(nearest.text ? { text: nearest.text } : nearest.locator)}.`;
}

import { basename } from "node:path";
import { parseLogLine } from "../../device/parse/logcat.ts";
import type { ExitCode, Failure, FailureData } from "../../platform/failure.ts";
import { saveTemporaryFile } from "../../platform/temporary.ts";
import { count, firstOf, shorten } from "../../platform/text.ts";
import type { AppSession } from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { failedStep, numberedSteps } from "../../report/steps.ts";
import { describeFailure, oneLine } from "../../report/summary.ts";
import { textOf } from "../commands/text.ts";
import { lastSample, screenshotOrWarn } from "../engine/look.ts";
import { maskedOutline } from "../proposal/snapshot.ts";
import { unlessEmpty } from "../proposal/warnings.ts";
import type { DoFlags, Tried } from "./do.ts";

const MAX_ERROR_LINES = 8;
const MAX_ERROR_LENGTH = 200;

/** The hints of these failures point to a report, which `do` does not write. */
const HINT_WITHOUT_REPORT = "`taphound observe --logcat-lines 40` shows the app's log.";

interface ShownStep {
  description: string;
  status: StepReport["status"];
  /** The pictures of `screenshot` steps, in the step or inside it. */
  screenshotPaths?: string[];
}

export interface DoAnswer {
  status: "passed" | "failed" | "confirmationRequired" | "restored";
  exitCode: ExitCode;
  /** Those that were tried. */
  steps: ShownStep[];
  /** How many were left after the one that did not pass. */
  notTried?: number;
  /** `step` counts from 1, and is like "2.1" inside a group. */
  failure?: FailureData & { step?: string };
  packageName?: string;
  /** What is in front now, and its screen. */
  activity?: string;
  outline?: string[];
  /** What the app logged at level E or F during the steps. */
  errors?: string[];
  journeyPath?: string;
  stepsSaved?: number;
  screenshotPath?: string;
  warnings?: string[];
}

/** Everything is masked here, at the end, since a text may show before a later step types it as a password. */
export async function answerOf(app: AppSession, tried: Tried, flags: DoFlags): Promise<DoAnswer> {
  const { reports, failure, saved, files } = tried;
  const { secrets } = app;
  const warnings = [...tried.warnings, ...app.notes, ...(saved?.warnings ?? [])];
  const canLook = !app.options.signal.aborted && !app.device.shell.lost;
  // What the app showed before it died is no longer there.
  const sample = canLook && !app.signal.aborted ? lastSample(app) : undefined;
  const image = canLook && flags.screenshot ? await screenshotOrWarn(app, warnings) : undefined;
  const picturesOf = (report: StepReport): string[] =>
    numberedSteps([report]).flatMap(({ step: { screenshotPath = "" } }) => {
      const content = files.get(screenshotPath);
      return content ? saveTemporaryFile(basename(screenshotPath), content) : [];
    });
  return {
    status: !failure ? "passed" : failure.code === "RISK_CONFIRMATION_REQUIRED" ? "confirmationRequired" : "failed",
    exitCode: failure?.exitCode ?? 0,
    steps: reports.map((report) => ({
      description: secrets.mask(report.description),
      status:
        failure?.code === "RISK_CONFIRMATION_REQUIRED" && report.status === "failed" && !report.acted
          ? "notRun"
          : report.status,
      screenshotPaths: unlessEmpty(picturesOf(report)),
    })),
    notTried: tried.notTried || undefined,
    failure: failure && {
      ...secrets.maskData(withoutReport(failure)),
      step: failedStep({ steps: reports, primaryFailure: { stepIndex: reports.length - 1 } })?.number,
    },
    packageName: app.packageName,
    activity: sample?.foreground.activity,
    outline: sample && maskedOutline(sample.screen, secrets),
    errors: unlessEmpty(errorsOf(app)),
    journeyPath: saved?.journeyPath,
    stepsSaved: saved?.stepsSaved,
    screenshotPath: image && saveTemporaryFile("screen.png", image),
    warnings: unlessEmpty(warnings.map((warning) => secrets.mask(warning))),
  };
}

function withoutReport(failure: Failure): FailureData {
  return { ...failure.toJSON(), ...(failure.hint.includes("logcat.txt") && { hint: HINT_WITHOUT_REPORT }) };
}

/** Without a crash's own lines, which the failure has. */
function errorsOf({ log, secrets }: AppSession): string[] {
  const crash = log.incident?.lines ?? [];
  const errors = secrets
    .mask(log.text())
    .split("\n")
    .flatMap((raw) => parseLogLine(raw) ?? [])
    .filter(({ level }) => "EFA".includes(level))
    .filter(({ body }) => !crash.some((line) => line !== "" && body.endsWith(secrets.mask(line))))
    .map(({ body }) => shorten(body.trim(), MAX_ERROR_LENGTH));
  return firstOf([...new Set(errors)], MAX_ERROR_LINES);
}

const VERDICTS = { passed: "PASSED", failed: "FAILED", confirmationRequired: "NEEDS CONFIRMATION" };

export function render(answer: DoAnswer): string {
  const { status, steps, notTried, failure, activity, packageName, errors = [], journeyPath, stepsSaved = 0 } = answer;
  if (status === "restored") return "The device is as it was found.";
  const lines = [
    `${VERDICTS[status]}: ${steps.length > 0 || notTried ? count(steps.length + (notTried ?? 0), "step") : "the launch"} in ${packageName}`,
    ...steps.flatMap(({ description, status, screenshotPaths = [] }, index) => [
      (failure || status !== "passed") &&
        `Step ${index + 1} ${status === "notRun" ? "not run" : status}: ${oneLine(description)}`,
      ...screenshotPaths.map((path) => `Screenshot of step ${index + 1}: ${path}`),
    ]),
    !!notTried && `Not tried: the last ${count(notTried, "step")}`,
    failure && describeFailure(failure),
    ...errors.map((line) => `Logged: ${oneLine(line)}`),
    journeyPath && `Saved ${count(stepsSaved, "step")} to ${journeyPath}`,
    activity && `Now on ${activity}`,
  ];
  return textOf(lines, { ...answer, warnings: answer.warnings?.map(oneLine) });
}

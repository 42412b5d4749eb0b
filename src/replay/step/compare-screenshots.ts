import { compare, type Difference } from "../../baselines/compare.ts";
import { baselinePath, readBaseline } from "../../baselines/files.ts";
import { decodePng, encodePng, isBlank } from "../../baselines/pixels.ts";
import { type Subject, subjectOf } from "../../baselines/subject.ts";
import { captureScreen } from "../../device/screenshot.ts";
import { densityOf } from "../../device/windows.ts";
import { type ExpectationOf, expectationsOf, timeoutOf } from "../../journey/expectation-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { slug } from "../../platform/files.ts";
import { abortable, now } from "../../platform/time.ts";
import { failureOfComparison } from "../../report/comparisons.ts";
import type { Comparison } from "../../report/report.ts";
import { expectationReports } from "../../report/steps.ts";
import { locate } from "../../screen/locate.ts";
import { formatRect } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Rect } from "../../screen/tree.ts";
import { secretBounds, wordMapOf } from "../../secrets/picture.ts";
import type { AppSession } from "./app-session.ts";
import type { StepRun } from "./step-run.ts";

type Expected = ExpectationOf<"screenshot">;

/** The pictures of a comparison that failed, as PNGs. */
type Pictures = Partial<Record<"actual" | "expected" | "difference", Uint8Array>>;

/**
 * Compares the screen with the step's baselines, and puts the outcomes in its report. A difference does not throw:
 * nothing keeps the Journey from going on, and then one run gathers all the pictures that need approving.
 */
export async function compareScreenshots(run: StepRun): Promise<void> {
  const { report, step } = run;
  const results = expectationReports(report);
  for (const [at, expected] of expectationsOf(step).entries()) {
    const result = results[at];
    if (expected.type !== "screenshot" || !result) continue;
    Object.assign(result, { status: "notRun", heldBefore: undefined });
    const comparison = await compareScreenshot(run, expected);
    if (!comparison) continue;
    report.comparisons = [...(report.comparisons ?? []), comparison];
    const failure = comparison.status === "same" ? undefined : failureOfComparison(comparison);
    Object.assign(result, { status: failure ? "failed" : "passed", code: failure?.code, message: failure?.message });
  }
  report.expectation = results.find(({ status }) => status === "failed") ?? results[0];
}

/** Undefined where the Journey is still being made, and the baseline cannot be there yet. */
async function compareScreenshot(run: StepRun, expected: Expected): Promise<Comparison | undefined> {
  const { app } = run;
  const { name, tolerance = 0 } = expected;
  const [dpi, { screen }] = await Promise.all([densityOf(app.device.shell), app.watch.current()]);
  const path = baselinePath(name, screen.tree.display, dpi);
  const file = readBaseline(app.options.project.root, path);
  if (!file && app.options.unfinished) {
    run.note(`The screenshot "${name}" has no baseline yet. The final replay will take one, for the user to approve.`);
    return undefined;
  }
  const baseline = file && decodePng(file, path);

  const deadline = now() + timeoutOf(expected);
  let subject: Subject | undefined;
  let difference: Difference | undefined;
  for (let isLate = false; !isLate && !(difference && difference.share <= tolerance); ) {
    isLate = now() >= deadline;
    const next = await shoot(app, expected, dpi);
    if (!next) continue;
    // With no baseline, the picture to offer is one that the next shot agrees with, and not one taken during a fade.
    const reference = baseline ?? subject?.pixels;
    difference = reference && compare(reference, next.pixels, next.cursor);
    subject = next;
  }
  if (!subject) {
    throw new Failure(
      "IDLE_TIMEOUT",
      `No screenshot "${name}" could be taken: its element, or a secret, keeps moving.`,
    );
  }
  const isDifferent = !!baseline && !!difference && difference.share > tolerance;
  if (!isDifferent && isBlank(subject.pixels)) {
    throw new Failure("COLLECTION_FAILED", `The screenshot "${name}" shows nothing: all of it is black, or left out.`, {
      hint: "A window with FLAG_SECURE forbids screenshots, so check its elements instead. Or `ignore` less.",
    });
  }

  const comparison: Comparison = {
    name,
    baseline: path,
    status: !baseline ? "missing" : isDifferent ? "different" : "same",
    tolerance,
    ...(baseline && { share: difference?.share }),
  };
  if (comparison.status === "same") return comparison;
  const marks = baseline && difference?.marks;
  if (baseline && !marks)
    comparison.sizes = [baseline, subject.pixels].map(({ width, height }) => `${width} × ${height}`);
  const pictures = { actual: encodePng(subject.pixels), expected: file, difference: marks && encodePng(marks) };
  keepPictures(run, comparison, pictures, subject);
  return comparison;
}

/** Undefined if the reads before and after the screenshot disagree on where the element, or a secret, was in it. */
async function shoot(app: AppSession, expected: Expected, dpi: number): Promise<Subject | undefined> {
  const { device, watch, secrets, signal } = app;
  const before = (await watch.current()).screen;
  const png = await abortable(captureScreen(device), signal);
  const after = (await watch.read()).screen;
  const areaIn = (screen: Screen): Rect | undefined => {
    const located = expected.locator && locate(screen, expected.locator);
    return located?.status === "found" ? located.node.bounds : undefined;
  };
  const placesIn = (screen: Screen): string =>
    [areaIn(screen) ?? [], secretBounds(wordMapOf(screen.tree), secrets)].flat().map(formatRect).join();
  const area = areaIn(after);
  if ((expected.locator && !area) || placesIn(before) !== placesIn(after)) return undefined;
  return subjectOf({ image: decodePng(png, "The screenshot"), screens: [before, after], area, dpi }, expected, secrets);
}

function keepPictures(
  { app, id, report }: StepRun,
  comparison: Comparison,
  pictures: Pictures,
  { words }: Subject,
): void {
  const stem = `comparisons/${id}-${(report.comparisons?.length ?? 0) + 1}-${slug(comparison.name)}`;
  for (const kind of ["actual", "expected", "difference"] as const) {
    const png = pictures[kind];
    if (!png) continue;
    const path = `${stem}-${kind}.png`;
    // The baseline is the project's own file, and tells nothing that a secret of this run could add to.
    app.evidence.addPicture(path, { png, words: kind === "expected" ? { ...words, areas: [] } : words });
    comparison[`${kind}Path`] = path;
  }
}

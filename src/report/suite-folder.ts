import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isInside, jsonText, writeFileAtomic } from "../platform/files.ts";
import { firstOf } from "../platform/text.ts";
import { bundleFiles } from "./bundle.ts";
import { HTML_FILE, Page } from "./html.ts";
import { REPORT_FILE, SUMMARY_FILE } from "./run-folder.ts";
import { gravestFirst, type RunSummary, SUITE_FILE, type SuiteReport, tellingRun } from "./suite-report.ts";
import { suiteHeadline, suiteWarnings, summarizeSuite, troubledJourneys } from "./suite-summary.ts";

/** Past this much, the suite's page links to a run's own page instead of holding it. */
const MAX_EMBEDDED_CHARACTERS = 16_000_000;
const MAX_WARNINGS = 20;

export interface SavedSuite {
  directory: string;
  reportPath: string;
  summaryPath: string;
  htmlPath: string;
  report: SuiteReport;
}

export function newSuiteId(): string {
  return `suite-${new Date().toISOString().replaceAll(":", "-")}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Completes a folder whose runs are saved already. suite.json comes last: a folder that has it is whole. */
export function saveSuite(directory: string, report: SuiteReport): SavedSuite {
  const summary = summarizeSuite(report, directory);
  const hints = troubledJourneys(report).flatMap((result) => tellingRun(result)?.failure?.hint ?? []);
  const files = bundleFiles({
    tool: "taphound",
    capability: "taphound.suite",
    status: report.exitCode === 0 ? "ok" : "failed",
    input: { selectionSha256: report.selectionSha256, shard: report.shard },
    summary: {
      headline: suiteHeadline(report),
      facts: { suiteId: report.suiteId, status: report.status, ...report.counts, durationMs: report.durationMs },
      warnings: firstOf(suiteWarnings(report), MAX_WARNINGS),
      next_actions: [...new Set(hints)].slice(0, MAX_WARNINGS),
    },
    files: new Map([
      [SUITE_FILE, jsonText(report)],
      [SUMMARY_FILE, summary],
      [HTML_FILE, suiteHtml(directory, report, summary)],
    ]),
    primary: [SUITE_FILE],
  });
  for (const [name, content] of [...files].sort(([a], [b]) => Number(a === SUITE_FILE) - Number(b === SUITE_FILE))) {
    writeFileAtomic(join(directory, name), content);
  }
  return {
    directory,
    reportPath: join(directory, SUITE_FILE),
    summaryPath: join(directory, SUMMARY_FILE),
    htmlPath: join(directory, HTML_FILE),
    report,
  };
}

function suiteHtml(directory: string, report: SuiteReport, summary: string): string {
  const page = new Page();
  const results = gravestFirst(report.results);
  const shown = results.map(tellingRun);
  const embedded = new Map<string, string | undefined>();
  // The page has a size limit, so every Journey gets one run into it before any gets a second.
  for (const run of [...shown, ...results.flatMap(({ runs }) => runs)]) {
    if (page.size > MAX_EMBEDDED_CHARACTERS) break;
    if (run && !embedded.has(run.directory)) embedded.set(run.directory, embedSavedRun(page, directory, run));
  }
  const suite = page.embed({
    ...report,
    results: results.map((result, position) => ({ ...result, shown: shown[position]?.directory })),
    embedded: Object.fromEntries(embedded),
  });
  return page.render(suiteHeadline(report), summary, { suite });
}

function embedSavedRun(page: Page, directory: string, run: RunSummary): string | undefined {
  try {
    const folder = join(realpathSync(directory), run.directory);
    // A merged run comes from another machine, so a path or a link in it must not reach this one's files.
    const read = (path: string): Uint8Array | undefined => {
      const real = realpathSync(join(folder, path));
      return isInside(folder, real) ? readFileSync(real) : undefined;
    };
    return page.embedRun(JSON.parse(new TextDecoder().decode(read(REPORT_FILE))), read);
  } catch {
    // Evidence that was removed or damaged must not cost the verdicts: the page shows the run's summary instead.
    return undefined;
  }
}

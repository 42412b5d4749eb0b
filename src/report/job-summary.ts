import { firstOf, shorten } from "../platform/text.ts";
import { escapeMarkup, tag } from "./markup.ts";
import { type JourneyResult, type SuiteReport, tellingRun } from "./suite-report.ts";
import { explainJourney, suiteHeadline, suiteWarnings, tally, troubledJourneys } from "./suite-summary.ts";

// GitHub drops a step's summary past 1 MiB. These stay below it even if every character needs an entity.
const MAX_EXPLAINED = 20;
const MAX_WARNINGS = 20;
const MAX_LINE = 300;
const OPEN_AT_FIRST = 3;

const MARKS = { passed: "✅", flaky: "⚠️", failed: "❌", error: "🛑", notRun: "⏭️" } as const;

/**
 * Markdown for GITHUB_STEP_SUMMARY. Foreign text stands only in `code` and `pre` inside HTML blocks, where GitHub
 * reads no Markdown and makes no links or mentions.
 */
export function jobSummary(suite: SuiteReport): string {
  const troubled = troubledJourneys(suite);
  const warnings = firstOf(suiteWarnings(suite), MAX_WARNINGS).map((warning) => tag("li", {}, code(warning)));
  const blocks = [
    `### ${MARKS[suite.status]} TapHound ${suiteHeadline(suite)}`,
    ...troubled.slice(0, MAX_EXPLAINED).map(explanation),
    troubled.length > MAX_EXPLAINED && `${troubled.length - MAX_EXPLAINED} more are in report.html.`,
    warnings.length > 0 && tag("ul", {}, warnings.join("")),
  ];
  return `\n${blocks.filter(Boolean).join("\n\n")}\n\n`;
}

function explanation(result: JourneyResult, position: number): string {
  const device = tellingRun(result)?.deviceSerial ?? "";
  const title = `${MARKS[result.status]} ${result.status}: ${code(result.name)} on ${code(device)} ${tally(result)}`;
  const body = tag("pre", {}, escapeMarkup(`${shorten(result.path, MAX_LINE)}\n${explainJourney(result)}`));
  return tag("details", position < OPEN_AT_FIRST ? { open: "" } : {}, tag("summary", {}, title.trim()) + body);
}

function code(text: string): string {
  return tag("code", {}, escapeMarkup(shorten(text, MAX_LINE)));
}

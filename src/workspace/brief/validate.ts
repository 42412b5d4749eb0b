import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import * as v from "valibot";
import { parse as parseYaml } from "yaml";
import { Failure } from "../../platform/failure.ts";
import { TextSchema } from "../../platform/fields.ts";
import { isInside, portablePath } from "../../platform/files.ts";
import { hasTextHash, textHash } from "../../platform/hash.ts";
import { quote, shorten } from "../../platform/text.ts";
import { strict, validate } from "../../platform/validate.ts";
import { decodeText, readBytes } from "../json-file.ts";
import { cellsOf, type Line, type Section, splitBrief, tablesOf } from "./markdown.ts";

const BRIEF_NAME = "taphound-journey-brief.md";
const MAX_BRIEF_BYTES = 1024 * 1024;
const MAX_FRONTMATTER_LENGTH = 2_000;

const GOAL = "# Goal";
const MAP = "## State Transition Map";
const HEADINGS = [
  GOAL,
  "## Preconditions",
  "## Expected Journey",
  MAP,
  "## Capability Notes",
  "## Assertions",
  "## Implementation Hints",
  "## Constraints",
  "## Evidence References",
];
const COLUMNS = ["edge", "action", "from", "to", "confidence", "locator hint"];

const FrontmatterSchema = strict({
  schemaVersion: v.literal("2"),
  kind: v.literal("taphound.journeyBrief"),
  caseId: v.optional(TextSchema),
});

/** What the caller believes about the Brief. */
export interface BriefBinding {
  sha256?: string;
  goal?: string;
  caseId?: string;
}

export interface Brief {
  caseId?: string;
  path: string;
  sha256: string;
  goal: string;
  edgesVerified: number;
  edgesNeedsObservation: number;
}

function refuse(place: string, problem: string, hint?: string): never {
  throw new Failure("BRIEF_INVALID", `${place}: ${problem}.`, { hint });
}

const shown = (text: string): string => quote(shorten(text, 300));
const flowed = (text: string): string => text.normalize().trim().replace(/\s+/g, " ");

export function validateBrief(root: string, given: string, binding: BriefBinding): Brief {
  const file = resolve(root, given.replaceAll("\\", "/"));
  if (basename(file) !== BRIEF_NAME) refuse(given, `a Brief is named ${BRIEF_NAME}`, "Give each Case its own folder.");
  const bytes = readBytes(file, { code: "BRIEF_INVALID", maxBytes: MAX_BRIEF_BYTES });
  const [realRoot, realFile] = [realpathSync(root), realpathSync(file)];
  if (!isInside(realRoot, realFile))
    refuse(given, `it lies outside the project ${root}`, "Move it, or check --project.");
  const path = isInside(root, file) ? portablePath(root, file) : portablePath(realRoot, realFile);
  const hash = textHash(bytes);
  if (binding.sha256 !== undefined && !hasTextHash(bytes, binding.sha256)) {
    refuse(
      path,
      `its SHA-256 is ${hash}, not ${binding.sha256}`,
      "It changed after it was bound: have it reviewed again.",
    );
  }
  const { frontmatter, sections } = splitBrief(decodeText(bytes, path, "BRIEF_INVALID"));
  const { caseId } = readFrontmatter(path, frontmatter);
  if (binding.caseId !== undefined && binding.caseId !== caseId) {
    refuse(path, `its caseId is ${caseId === undefined ? "missing" : shown(caseId)}, not ${shown(binding.caseId)}`);
  }
  checkHeadings(path, sections);
  const linesUnder = (heading: string): Line[] => sections.find((section) => section.heading === heading)?.lines ?? [];
  const goal = flowed(
    linesUnder(GOAL)
      .map(({ text }) => text)
      .join(" "),
  );
  if (!goal) refuse(path, `${GOAL} is empty`);
  if (binding.goal !== undefined && flowed(binding.goal) !== goal) {
    const hint = "Pass the Goal word for word, or use the Brief that was written for this Goal.";
    refuse(path, `its Goal is ${shown(goal)}, not ${shown(flowed(binding.goal))}`, hint);
  }
  const confidences = readMap(path, linesUnder(MAP));
  const edgesVerified = confidences.filter((confidence) => confidence === "source").length;
  return {
    caseId,
    path,
    sha256: binding.sha256 ?? hash,
    goal,
    edgesVerified,
    edgesNeedsObservation: confidences.length - edgesVerified,
  };
}

function readFrontmatter(path: string, text: string | undefined): v.InferOutput<typeof FrontmatterSchema> {
  if (text === undefined) refuse(`${path}:1`, "a Brief begins with frontmatter between two lines of ---");
  const source = `${path}, frontmatter`;
  if (text.length > MAX_FRONTMATTER_LENGTH)
    refuse(source, `it is past the limit of ${MAX_FRONTMATTER_LENGTH} characters`);
  let value: unknown;
  try {
    // With every scalar read as text, `caseId: 002` keeps its zeros. The first line stands for the opening `---`.
    value = parseYaml(`\n${text}`, { schema: "failsafe", logLevel: "error" });
  } catch (error) {
    refuse(source, (error as Error).message.replace(/:?\n.*/s, ""));
  }
  return validate(FrontmatterSchema, value ?? {}, source, "BRIEF_INVALID");
}

function checkHeadings(path: string, sections: readonly Section[]): void {
  const missing = HEADINGS.filter((heading) => {
    const [first, second] = sections.filter((section) => section.heading === heading);
    if (second) refuse(`${path}:${second.line}`, `${quote(heading)} is already on line ${first?.line}`);
    return !first;
  });
  if (missing.length > 0) refuse(path, `it lacks ${missing.map(quote).join(", ")}`, "Add each heading exactly so.");
}

/** Checks the map, and gives each edge's confidence. */
function readMap(path: string, lines: readonly Line[]): string[] {
  if (!lines.some(({ fence, text }) => fence === "mermaid" && text.startsWith("stateDiagram"))) {
    refuse(path, `${MAP} lacks a mermaid block with a stateDiagram`);
  }
  const tables = tablesOf(lines);
  const edges = new Set<string>();
  const confidences = tables.flatMap(([header, ...rows]) => {
    if (cellsOf(header?.text.toLowerCase() ?? "").join("|") !== COLUMNS.join("|")) {
      refuse(`${path}:${header?.number}`, `the table's columns must be ${COLUMNS.join(", ")}`);
    }
    return rows.map(({ number, text }) => {
      const place = `${path}:${number}`;
      const cells = cellsOf(text);
      if (cells.length !== COLUMNS.length) refuse(place, `the row has ${cells.length} cells, not ${COLUMNS.length}`);
      const [edge = "", , , , confidence = ""] = cells;
      // An edge such as `back` has no locator to hint at.
      const empty = COLUMNS.slice(0, -1).find((_, column) => !cells[column]);
      if (empty) refuse(place, `the ${quote(empty)} cell is empty`);
      if (edges.has(edge)) refuse(place, `the edge ${shown(edge)} is listed twice`);
      edges.add(edge);
      if (confidence === "source" || confidence === "needs-observation") return confidence;
      return refuse(place, `confidence must be source or needs-observation, not ${shown(confidence)}`);
    });
  });
  if (confidences.length === 0) refuse(path, `${MAP} lacks a table of edges (${COLUMNS.join(", ")})`);
  return confidences;
}

import { Buffer } from "node:buffer";
import { join as shellWords } from "shlex";
import { readAssetText } from "../platform/assets.ts";
import type { FileContent } from "../platform/files.ts";
import { escapeMarkup } from "./markup.ts";
import type { Report, StepReport } from "./report.ts";
import { sketchOf } from "./sketch.ts";
import { allSteps } from "./steps.ts";

export const HTML_FILE = "report.html";

const STYLES = ["base", "run", "steps", "screen", "suite"];
const SCRIPTS = ["dom", "screen", "video", "step", "steps", "run", "suite", "main"];
const RUN_LOG = { lines: 400, characters: 60_000 };
const STEP_LOG = { lines: 40, characters: 6_000 };
const MAX_FULL_SCREENSHOT_BYTES = 150_000;
const MAX_VIDEO_BYTES = 10_000_000;
/** Past this much, a run's earlier steps are drawn from their trees. */
const MAX_PICTURED_CHARACTERS = 16_000_000;

/** Gives a file of a run's evidence by its path in the run's folder. */
export type ReadEvidence = (path: string) => FileContent | undefined;

/**
 * The data inside a report.html. The page parses a piece only when it shows it, and equal pieces are stored once,
 * which is what keeps a suite of many visits to the same screens small.
 */
export class Page {
  readonly #ids = new Map<string, string>();
  size = 0;

  /** Gives the id by which the page finds `value`. */
  embed(value: unknown): string {
    const json = JSON.stringify(value).replaceAll("<", "\\u003c");
    let id = this.#ids.get(json);
    if (id === undefined) {
      id = `data-${this.#ids.size}`;
      this.#ids.set(json, id);
      this.size += json.length;
    }
    return id;
  }

  /** A video that is left out is played from its file in the run's folder. */
  embedRun(report: Report, read: ReadEvidence, { withVideo = false } = {}): string {
    const evidence = new Map<string, string>();
    const include = (path: string | null | undefined, convert: (content: FileContent) => unknown): void => {
      const content = !path || evidence.has(path) ? undefined : read(path);
      if (path && content?.length) evidence.set(path, this.embed(convert(content)));
    };
    const sketch = (content: FileContent): unknown => sketchOf(JSON.parse(textOf(content)));
    /** A full screenshot of a real app can be larger than all the rest, so a small picture stands in for it. */
    const includeFull = (path: string | undefined, { pictures }: Pick<StepReport, "pictures"> = {}): void => {
      const hasSmall = !!pictures?.after && evidence.has(pictures.after);
      if (path && (!hasSmall || (read(path)?.length ?? 0) <= MAX_FULL_SCREENSHOT_BYTES)) include(path, imageUrl);
    };
    const start = this.size;
    // The last steps come first, since a failure is among them.
    for (const step of allSteps(report.steps).toReversed()) {
      include(step.layoutPath, sketch);
      include(step.afterLayoutPath, sketch);
      include(step.logcatPath, (log) => tailOf(log, STEP_LOG));
      if (this.size - start > MAX_PICTURED_CHARACTERS) continue;
      for (const { expectedPath, actualPath, differencePath } of step.comparisons ?? []) {
        for (const path of [expectedPath, actualPath, differencePath]) include(path, imageUrl);
      }
      include(step.pictures?.before, imageUrl);
      include(step.pictures?.after, imageUrl);
      includeFull(step.screenshotPath, step);
    }
    include(report.artifacts.layout, sketch);
    if (report.primaryFailure) {
      includeFull(report.artifacts.screenshot, report.steps.at(-1));
      include(report.artifacts.logcat, (log) => tailOf(log, RUN_LOG));
    }
    const video = withVideo ? (report.video ?? []) : [];
    if (video.reduce((sum, { path }) => sum + (read(path)?.length ?? 0), 0) <= MAX_VIDEO_BYTES) {
      for (const { path } of video) include(path, base64Of);
    }
    const command = report.command && shellWords(report.command);
    return this.embed({ report, command, evidence: Object.fromEntries(evidence) });
  }

  /** `plainText` is shown where scripts are off, as they are for Jenkins's archived files. */
  render(title: string, plainText: string, start: { run: string } | { suite: string }): string {
    const parts: Record<string, string> = {
      title: escapeMarkup(title),
      text: escapeMarkup(plainText),
      style: `<style>\n${STYLES.map((name) => readAssetText(`assets/report/${name}.css`)).join("")}</style>`,
      data: [...this.#ids, [JSON.stringify(start), "start"]]
        .map(([json, id]) => `<script type="application/json" id="${id}">${json}</script>`)
        .join("\n"),
      script: `<script type="module">\n${SCRIPTS.map(scriptText).join("")}</script>`,
    };
    return readAssetText("assets/report/page.html").replace(/<!--(\w+)-->/g, (_, name: string) => parts[name] ?? "");
  }
}

export function runHtml(report: Report, read: ReadEvidence, title: string, plainText: string): string {
  const page = new Page();
  return page.render(title, plainText, { run: page.embedRun(report, read, { withVideo: true }) });
}

/** The modules are joined into one, so that the page stays a single file. */
function scriptText(name: string): string {
  return readAssetText(`assets/report/${name}.js`).replace(/^import [^;]+;|^export /gm, "");
}

function textOf(content: FileContent): string {
  return typeof content === "string" ? content : new TextDecoder().decode(content);
}

function base64Of(content: FileContent): string {
  return Buffer.from(content).toString("base64");
}

function imageUrl(image: FileContent): string {
  return `data:image/${image[0] === 0xff ? "jpeg" : "png"};base64,${base64Of(image)}`;
}

function tailOf(log: FileContent, most: typeof RUN_LOG): { lines: string[]; cut: boolean } {
  const lines = textOf(log.slice(-most.characters)).trimEnd().split(/\r?\n/);
  return { lines: lines.slice(-most.lines), cut: log.length > most.characters || lines.length > most.lines };
}

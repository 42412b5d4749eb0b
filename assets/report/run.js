import { duration, facts, fileLink, h, load, logView, masthead, notices, provenanceBadge } from "./dom.js";
import { picture } from "./screen.js";
import { comparisonOf } from "./step.js";
import { blamedStep, rowsOf, stepsView } from "./steps.js";

const MAX_MARKED = 12;

const BLAME = { failed: "Failure", error: "Error", manualRequired: "Stopped" };

function copyButton(code) {
  const copy = async ({ currentTarget: button }) => {
    // A page served over plain HTTP has no clipboard; the selection is then ready for Ctrl-C.
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? "Copied" : "Selected";
  };
  return h("button", { onclick: copy }, "Copy");
}

function candidateRow({ locator, className, text, contentDescription }, position, screen) {
  const code = h("code", {}, JSON.stringify(locator));
  const label = text ?? contentDescription;
  const light = (on) => screen.querySelector(`[data-position="${position}"]`)?.classList.toggle("lit", on);
  return h(
    "li",
    { onmouseenter: () => light(true), onmouseleave: () => light(false) },
    h("b", {}, String(position + 1)),
    h("div", {}, code, h("small", {}, [className?.split(".").at(-1), label && `“${label}”`].filter(Boolean).join(" "))),
    copyButton(code),
  );
}

function failureView(report, evidence, step) {
  const { code, message, hint, details = {} } = report.primaryFailure;
  const candidates = details.candidates?.slice(0, MAX_MARKED) ?? [];
  const sketch = load(evidence[report.artifacts.layout]);
  const screenshot = load(evidence[report.artifacts.screenshot] ?? evidence[report.steps.at(-1)?.pictures?.after]);
  const screen = picture({ sketch, screenshot, candidates });
  // A run goes on after a failed comparison, so its final screen is not the one that failed.
  const comparison =
    /^(BASELINE_MISSING|EXPECT_SCREENSHOT_FAILED)$/.test(code) &&
    step?.comparisons?.find(({ actualPath }) => actualPath);
  const part = (title, lines, view) => lines?.length > 0 && [h("h4", {}, title), view(lines)];
  return h(
    "section",
    { class: `failure split ${report.status}` },
    h(
      "div",
      {},
      h("h2", {}, `${BLAME[report.status]}${step ? ` at ${step.name}` : ""}`, h("code", {}, code)),
      step && h("p", { class: "mono muted" }, step.description),
      h("p", { class: "message" }, message),
      comparison && comparisonOf(comparison, evidence),
      part("What the wait saw", details.seen, (lines) => h("pre", {}, lines.join("\n"))),
      part(code === "LOCATOR_AMBIGUOUS" ? "Matches" : "Nearest elements", candidates, (list) =>
        h(
          "ol",
          { class: "candidates" },
          list.map((candidate, position) => candidateRow(candidate, position, screen)),
        ),
      ),
      part("Stack trace", details.stackTrace, (lines) => h("pre", { class: "log", tabindex: 0 }, lines.join("\n"))),
      h("h4", {}, "Next move"),
      h(
        "p",
        {},
        hint.split("`").map((piece, position) => (position % 2 ? h("code", {}, piece) : piece)),
      ),
    ),
    !comparison && (sketch || screenshot) && screen,
  );
}

function runFacts({ project, app, environment, journey, startedAt, durationMs }) {
  const build = [app?.versionName, app?.versionCode !== undefined && `(${app.versionCode})`];
  const { deviceModel, deviceSerial, androidVersion, tools, uiBackend } = environment;
  const path = journey.path?.startsWith(project.root) ? journey.path.slice(project.root.length + 1) : journey.path;
  return facts([
    ["App", [project.packageName, ...build].filter(Boolean).join(" ")],
    ["Installed", app?.lastUpdateTime],
    ["Device", [deviceModel, deviceSerial].filter(Boolean).join(", ")],
    ["Android", [androidVersion, tools.deviceApi && `API ${tools.deviceApi}`].filter(Boolean).join(", ")],
    ["Backend", uiBackend?.id],
    ["Journey", [path && `${path} `, provenanceBadge(journey.provenance)]],
    ["Started", new Date(startedAt).toLocaleString()],
    ["Took", duration(durationMs)],
  ]);
}

function commandView(command) {
  const code = h("code", {}, command);
  return h("p", { class: "command", title: "Runs it again, from the project's folder" }, code, copyButton(code));
}

/** `folder` leads from this page to the run's files. */
export function runView({ report, command, evidence }, folder) {
  const rows = rowsOf(report);
  const log = load(evidence[report.artifacts.logcat]);
  const { report: json, screenshot, layout, logcat } = report.artifacts;
  return [
    runFacts(report),
    command && commandView(command),
    report.primaryFailure && failureView(report, evidence, blamedStep(rows, report)),
    notices([...report.secondaryErrors.map(({ code, message }) => `${code}: ${message}`), ...report.notes]),
    stepsView(rows, { report, evidence, folder }),
    log && h("section", {}, h("h2", {}, "Logcat"), logView(log)),
    h(
      "footer",
      {},
      "In the run's folder:",
      [json, screenshot, layout, logcat, ...(report.video ?? []).map(({ path }) => path)].map(
        (path) => path && fileLink(folder + path, path),
      ),
    ),
  ];
}

export function runPage(run) {
  return [masthead(run.report.status, run.report.journey.name, "run"), runView(run, "")];
}

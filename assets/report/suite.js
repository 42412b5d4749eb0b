import {
  badge,
  duration,
  facts,
  fileLink,
  h,
  load,
  masthead,
  notices,
  pill,
  plural,
  provenanceBadge,
  span,
  words,
} from "./dom.js";

import { runView } from "./run.js";

const STATUSES = ["failed", "error", "flaky", "notRun", "passed"];
const ROWS_AT_ONCE = 100;

function lanes(suite, show) {
  const runs = suite.results.flatMap((result) => result.runs.map((run) => ({ run, result })));
  const start = Date.parse(suite.startedAt);
  const total = Math.max(1, Date.parse(suite.finishedAt) - start);
  const byDevice = Map.groupBy(runs, ({ run }) => run.deviceSerial);
  const bar = ({ run, result }) =>
    h("button", {
      class: run.status,
      style: span(Date.parse(run.startedAt) - start, run.durationMs, total),
      title: `${result.name} (${duration(run.durationMs)})`,
      tabindex: -1,
      onclick: () => show(result),
    });
  return h(
    "div",
    { class: "lanes" },
    [...byDevice]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([serial, own]) => [h("span", { class: "mono" }, serial), h("div", { class: "timeline" }, own.map(bar))]),
  );
}

function shownRun(run, suite) {
  const embedded = load(suite.embedded[run.directory]);
  if (embedded) return runView(embedded, `${run.directory}/`);
  return [
    run.failure && h("pre", {}, run.failure.explanation),
    notices(run.warnings),
    h("p", {}, "The steps are on ", fileLink(`${run.directory}/report.html`, "the run's own page"), "."),
  ];
}

function journeyBody(result, suite) {
  const body = h("div");
  const tabs = result.runs.map((run) =>
    h(
      "button",
      { class: run.status, onclick: () => select(run) },
      h("i"),
      `Run ${run.repetition}${run.attempt > 1 ? `, retry ${run.attempt - 1}` : ""}: ${words(run.status)}`,
    ),
  );
  const select = (run) => {
    for (const [position, tab] of tabs.entries()) tab.setAttribute("aria-pressed", result.runs[position] === run);
    body.replaceChildren(h("div", {}, shownRun(run, suite)));
  };
  const first = result.runs.find((run) => run.directory === result.shown);
  if (first) select(first);
  const { stoppedBy } = result;
  return h(
    "div",
    { class: "body" },
    stoppedBy && notices([`${stoppedBy.code}: ${stoppedBy.message} ${stoppedBy.hint}`]),
    !first && !stoppedBy && h("p", {}, "--bail stopped the suite before this Journey began."),
    tabs.length > 1 && h("nav", { class: "tabs" }, tabs),
    body,
  );
}

function journeyRow(result, suite, open) {
  const { runs } = result;
  const run = runs.find(({ directory }) => directory === result.shown);
  const failures = runs.filter(({ failure }) => failure).length;
  const row = h(
    "details",
    {
      class: "journey",
      open: open && "",
      ontoggle: () => row.children.length === 1 && row.append(journeyBody(result, suite)),
    },
    h(
      "summary",
      {},
      pill(result.status),
      h(
        "span",
        { class: "title" },
        h("b", {}, result.name),
        runs.length > 1 && badge(failures ? "warn" : "", `failed ${failures} of ${runs.length} runs`),
        result.provenance === "edited" && provenanceBadge("edited"),
        run?.warnings.length > 0 && badge("warn", plural(run.warnings.length, "note"), run.warnings.join("\n")),
        result.tags.map((tag) => badge("", tag)),
        h("small", {}, (run?.failure ?? result.stoppedBy)?.message ?? result.path),
      ),
      run && h("span", { class: "muted" }, duration(run.durationMs)),
    ),
  );
  return row;
}

function journeyList(suite) {
  const list = h("div", { class: "journeys" });
  const more = h("button", { class: "more", onclick: () => extend() });
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: () => filter() });
  let status = "total";
  let matches = [];
  const tabs = ["total", ...STATUSES.filter((kind) => suite.counts[kind])].map((kind) =>
    h(
      "button",
      { class: kind, value: kind, onclick: () => filter(kind) },
      kind !== "total" && h("i"),
      `${suite.counts[kind]} ${kind === "total" ? "in all" : words(kind)}`,
    ),
  );
  const extend = (opened) => {
    const next = matches.splice(0, ROWS_AT_ONCE);
    list.append(...next.map((result) => journeyRow(result, suite, result === opened)));
    more.textContent = `Show more (${matches.length} left)`;
    more.hidden = matches.length === 0;
  };
  const filter = (kind = status, opened = undefined) => {
    status = kind;
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.value === status);
    const query = search.value.trim().toLowerCase();
    const textOf = ({ name, path, tags, runs }) =>
      [name, path, ...tags, ...runs.flatMap(({ failure }) => [failure?.code, failure?.message])].join("\n");
    matches = suite.results.filter(
      (result) => ["total", result.status].includes(status) && textOf(result).toLowerCase().includes(query),
    );
    list.replaceChildren(...(matches.length ? [] : [h("p", { class: "muted" }, "No Journey matches.")]));
    extend(opened);
  };
  filter();
  const show = (result) => {
    search.value = result.path;
    filter("total", result);
  };
  return { view: [h("nav", { class: "tabs" }, tabs, search), list, more], show };
}

export function suitePage(suite) {
  const { view, show } = journeyList(suite);
  return [
    masthead(suite.status, `${plural(suite.counts.total, "Journey")} of ${suite.packageName}`, "suite"),
    facts([
      ["Shard", suite.shard && `${suite.shard.index} of ${suite.shard.count}`],
      ["Started", new Date(suite.startedAt).toLocaleString()],
      ["Took", duration(suite.durationMs)],
    ]),
    lanes(suite, show),
    notices(
      suite.devices.flatMap(({ serial, dropped }) => (dropped ? `${serial} dropped out: ${dropped.message}` : [])),
    ),
    view,
  ];
}

import { badge, described, duration, h, plural, span } from "./dom.js";
import { checksOf, detailsOf, figuresOf, headingOf, pictureOf, SIGNS } from "./step.js";
import { player } from "./video.js";

/** A Journey may have thousands of steps, so past these a picture is drawn when it scrolls into view. */
const DRAWN_AT_ONCE = 24;
const NARROW = matchMedia("(width < 820px)");

function flatten(steps, above = "") {
  return steps.flatMap((step) => {
    const number = `${above}${step.index + 1}`;
    return [{ ...step, number }, ...flatten(step.steps ?? [], `${number}.`)];
  });
}

/** Gives each step that ran the files of the screens `before` and `after` it. */
function addScreens(steps, lastLayout) {
  const ran = steps.filter(({ layoutPath }) => layoutPath);
  let previous;
  for (const [position, step] of ran.entries()) {
    const { pictures = {}, layoutPath, touch } = step;
    const acted = pictures.before !== undefined || touch || (step.acted && !step.steps && step.action !== "run");
    step.before = acted ? { image: pictures.before, layout: layoutPath, touch } : previous;
    // A report of version 0.1 has no layout of the screen after a step.
    const next = acted ? (ran[position + 1]?.layoutPath ?? lastLayout) : layoutPath;
    step.after = { image: pictures.after, full: step.screenshotPath, layout: step.afterLayoutPath ?? next };
    if (!step.steps?.length) previous = step.after;
  }
}

/** Every step in order: `setup`, the Journey's own with those that were not reached, and `teardown`. */
export function rowsOf(report) {
  const own = [...flatten(report.steps), ...(report.notReached ?? []).map((step) => ({ ...step, status: "notRun" }))];
  addScreens(own, report.artifacts.layout);
  const total = own.filter(({ number }) => !number.includes(".")).length;
  const onHost = (phase) =>
    flatten(report[phase] ?? []).map((step) => ({ ...step, phase, name: `${phase} step ${step.number}` }));
  return [
    ...onHost("setup"),
    ...own.map((step) => ({
      ...step,
      name: `step ${step.number}${report.command || report.notReached ? ` of ${total}` : ""}`,
    })),
    ...onHost("teardown"),
  ];
}

/** The innermost step that the run's failure is about, if it is about one. */
export function blamedStep(rows, { primaryFailure }) {
  const isAbout = ({ phase, number }) =>
    phase ? phase === primaryFailure?.phase : Number.parseInt(number, 10) - 1 === primaryFailure?.stepIndex;
  return rows.findLast((step) => isAbout(step) && ["failed", "manualRequired"].includes(step.status));
}

function whenInView(node, draw) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    draw();
  });
  observer.observe(node);
}

function frameOf(step, position, evidence, choose) {
  const frame = h("button", {
    class: `frame ${step.status}`,
    "aria-label": `Show ${step.name}`,
    tabindex: -1,
    onclick: choose,
  });
  const screen = step.before?.touch ? step.before : step.after;
  const draw = () => frame.replaceChildren(pictureOf(screen, evidence), h("b", {}, step.number));
  if (position < DRAWN_AT_ONCE) draw();
  else whenInView(frame, draw);
  return frame;
}

function rowOf(step, choose) {
  const skipped = step.status === "skipped";
  const time = step.durationMs === undefined ? "not reached" : skipped ? "skipped" : duration(step.durationMs);
  return h(
    "button",
    { class: "row", style: { paddingLeft: `${12 + 16 * (step.number.split(".").length - 1)}px` }, onclick: choose },
    h("b", { class: "sign", title: step.status }, SIGNS[step.status] ?? "–"),
    h("b", { class: "number" }, step.phase ?? step.number),
    h(
      "span",
      { class: "what" },
      h("span", { class: "mono" }, described(step.description)),
      skipped && step.steps && badge("warn", "condition did not hold"),
      step.rounds > 0 && badge("skipped", plural(step.rounds, "round")),
      step.locator?.fallbackUsed && badge("warn", "found by fallback"),
      checksOf(step),
    ),
    h("span", { class: "time" }, time),
  );
}

function timeline(rows, total, choose) {
  const timed = rows.filter(({ number, durationMs }) => durationMs !== undefined && !number.includes("."));
  const bars = timed.map((step) =>
    h(
      "button",
      {
        class: step.status,
        style: span(step.startedAtMs, step.durationMs, total),
        title: `${step.name}: ${step.description} (${duration(step.durationMs)})`,
        tabindex: -1,
        onclick: () => choose(step),
      },
      step.durationMs / total > 0.025 && (step.phase ?? step.number),
    ),
  );
  const from = timed.findLast(({ phase }) => phase === "setup")?.finishedAtMs ?? 0;
  const until = timed.find(({ phase }) => phase !== "setup")?.startedAtMs ?? total;
  return [
    h("div", { class: "timeline" }, h("span", { style: span(from, until - from, total) }, "launch"), bars),
    h("p", { class: "axis" }, h("span", {}, "0"), duration(total)),
  ];
}

/** The list of the steps, and one of them large: beside the list, or in it where the page is narrow. */
export function stepsView(rows, run) {
  if (rows.length === 0) return undefined;
  const { report, evidence } = run;
  const items = new Map(
    rows.map((step) => [
      step,
      h(
        "li",
        { class: `step ${step.status}` },
        rowOf(step, () => choose(step)),
      ),
    ]),
  );
  const leaves = rows.filter(({ steps, startedAtMs }) => !steps?.length && startedAtMs !== undefined);
  const frames = new Map(
    leaves
      .filter(({ after }) => after)
      .map((step, position) => [step, frameOf(step, position, evidence, () => choose(step, true))]),
  );
  const follow = (ms) => {
    const step = leaves.findLast(({ startedAtMs }) => startedAtMs <= ms);
    if (step && step !== shown) show(step);
  };
  const video = report.video?.length > 0 ? player(run, follow) : undefined;
  const [heading, figures, details] = [h("div"), h("div", { class: "pair" }), h("div")];
  const boxes = h("input", { type: "checkbox", checked: "", onchange: () => pane.classList.toggle("no-boxes") });
  const toggle = h("label", {}, boxes, "Element boxes");
  const pane = h(
    "div",
    { class: "pane" },
    heading,
    h("div", { class: "figures" }, figures, video?.view),
    toggle,
    details,
  );
  const list = h("ol", { class: "steps", onkeydown: (event) => onKey(event) }, [...items.values()]);
  const viewer = h("div", { class: "viewer" }, list);
  let shown;

  function show(step) {
    for (const marks of [items, frames]) {
      marks.get(shown)?.removeAttribute("aria-current");
      marks.get(step)?.setAttribute("aria-current", "step");
    }
    shown = step;
    heading.replaceChildren(h("div", {}, headingOf(step)));
    figures.replaceChildren(...figuresOf(step, evidence).filter(Boolean));
    details.replaceChildren(h("div", {}, detailsOf(step, run)));
    toggle.hidden = !figures.querySelector(".element");
  }

  function place() {
    const parent = NARROW.matches ? items.get(shown) : viewer;
    if (pane.parentNode !== parent) parent.append(pane);
  }

  function choose(step, scroll = NARROW.matches) {
    show(step);
    place();
    if (step.startedAtMs !== undefined) video?.seek(step.startedAtMs);
    if (scroll) (NARROW.matches ? items.get(step) : pane).scrollIntoView({ block: "nearest" });
  }

  function onKey(event) {
    const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    const step = event.target.matches(".row") && rows[rows.indexOf(shown) + by];
    if (!step) return;
    event.preventDefault();
    choose(step);
    items.get(step).firstChild.focus();
  }

  NARROW.addEventListener("change", place);
  choose(blamedStep(rows, report) ?? rows.find(({ phase }) => !phase) ?? rows[0], false);
  const total = Math.max(report.durationMs, leaves.at(-1)?.finishedAtMs ?? 0, 1);
  return h(
    "section",
    {},
    h("h2", {}, "Steps"),
    timeline(rows, total, (step) => choose(step, true)),
    frames.size > 0 && h("div", { class: "filmstrip" }, [...frames.values()]),
    viewer,
  );
}

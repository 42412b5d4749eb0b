import { badge, described, duration, facts, fileLink, h, load, logView, pill } from "./dom.js";
import { picture } from "./screen.js";

export const SIGNS = { passed: "✓", failed: "✗" };

function shortName(activity) {
  return activity?.split(".").at(-1);
}

export function checksOf(step) {
  const after = step.activity?.after;
  const arrival = after?.expected ? [{ status: after.status, description: `on ${shortName(after.expected)}` }] : [];
  const checks = [...arrival, ...(step.expectations ?? [step.expectation ?? []].flat())];
  return checks.map(({ status, description, heldBefore }) =>
    h(
      "span",
      { class: `check ${status}` },
      h("b", { title: status }, SIGNS[status] ?? "–"),
      h(
        "span",
        {},
        described(description),
        heldBefore &&
          status === "passed" &&
          badge("warn", "held before", "It held before the action, so it proves nothing about it"),
      ),
    ),
  );
}

/** `screen` names the files of one side of a step. */
export function pictureOf(screen, evidence, outlines = false) {
  const screenshot = load(evidence[screen.full] ?? evidence[screen.image]);
  return picture({ sketch: load(evidence[screen.layout]), screenshot, touch: screen.touch, outlines });
}

function figureOf(title, screen, evidence) {
  const isReal = evidence[screen.full] ?? evidence[screen.image];
  const why = screen.image === null ? "a secret could not be painted out" : "drawn from its tree";
  return h(
    "figure",
    {},
    h("figcaption", {}, title),
    pictureOf(screen, evidence, true),
    !isReal && h("small", {}, `No picture: ${why}`),
  );
}

export function figuresOf({ before, after }, evidence) {
  return [before && figureOf("Before", before, evidence), after && figureOf("After", after, evidence)];
}

/** The difference is red marks on a clear ground, so it is laid over the screenshot. */
export function comparisonOf({ name, share, expectedPath, actualPath, differencePath }, evidence) {
  const image = (path, alt) => evidence[path] && h("img", { src: load(evidence[path]), alt });
  const figure = (title, ...images) =>
    images.every(Boolean) && h("figure", {}, h("figcaption", {}, title), h("div", { class: "screen layers" }, images));
  const differing = `${Number(((share ?? 1) * 100).toPrecision(3))}% differ`;
  return (
    evidence[actualPath] && [
      h("h4", {}, `Screenshot “${name}”`),
      h(
        "div",
        { class: "figures comparison" },
        figure("Baseline", image(expectedPath, "The baseline")),
        figure("This run", image(actualPath, "This run's screenshot")),
        figure(differing, image(actualPath, ""), image(differencePath, "The pixels that differ, in red")),
      ),
    ]
  );
}

export function headingOf(step) {
  return [
    h(
      "h3",
      {},
      pill(step.status),
      step.name.replace(/^./, (letter) => letter.toUpperCase()),
    ),
    h("p", { class: "mono" }, described(step.description)),
  ];
}

export function detailsOf(step, { evidence, folder }) {
  if (step.startedAtMs === undefined) return h("p", { class: "muted" }, "The run ended before this step.");
  const log = load(evidence[step.logcatPath]);
  return [
    step.comparisons?.map((each) => comparisonOf(each, evidence)),
    facts([
      ["Began at", duration(step.startedAtMs)],
      ["Took", duration(step.durationMs)],
      ["Activity before", shortName(step.activity?.before.actual)],
      ["Activity after", shortName(step.activity?.after.actual)],
      ["Matched by", step.locator?.matchedBy],
      ["Touched", step.touch?.points.map(({ x, y }) => `${x}, ${y}`).join(" → ")],
      ["Swipes", step.scroll && `${step.scroll.swipesUsed} of ${step.scroll.maxSwipes}`],
      ["Rounds", step.rounds?.toString()],
      ["Kept", step.kept && `${step.kept.variable} = “${step.kept.text}”`],
      ["Settling", step.idle?.durationMs >= 1 && duration(step.idle.durationMs)],
      ["Other app", step.escapedPackageName],
      ["Screenshot", step.screenshotPath && fileLink(folder + step.screenshotPath, "Full size")],
    ]),
    step.notes?.map((note) => h("p", { class: "muted" }, note)),
    log && [h("h4", {}, "Logcat"), logView(log)],
  ];
}

const STATUS_WORDS = { notRun: "not run", manualRequired: "needs a person" };

/** Parses a piece of the page's data. */
export function load(id) {
  return id && JSON.parse(document.getElementById(id).textContent);
}

/** Control and direction characters as escapes, which inside a JSON string still mean the same. */
function showControls(text) {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Strings become text nodes and nothing is ever parsed as markup, so an app's text stays text. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Number.POSITIVE_INFINITY)) {
    if (child) node.append(typeof child === "string" ? showControls(child) : child);
  }
  return node;
}

export function h(name, attributes = {}, ...children) {
  return fill(document.createElement(name), attributes, children);
}

export function svg(name, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/** A step's or an expectation's description, which may wrap before a value rather than inside it. */
export function described(description) {
  return description.split(/(?<==)(?=")/).map((piece) => [piece, h("wbr")]);
}

export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

export function plural(amount, noun) {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function words(status) {
  return STATUS_WORDS[status] ?? status;
}

export function pill(status) {
  return h("span", { class: `pill ${status}` }, words(status));
}

export function badge(kind, text, title) {
  return h("span", { class: `badge ${kind}`, title }, text);
}

export function provenanceBadge(provenance) {
  const meanings = {
    published: "Exactly what a generation session replayed and published",
    edited: "Changed since a generation session published it",
    unpublished: "No generation session published it",
  };
  return badge(provenance, provenance === "edited" ? "edited since published" : provenance, meanings[provenance]);
}

/** Pairs of a name and a value; those without a value are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    given.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

export function masthead(status, title, kind) {
  return h(
    "header",
    {},
    h("p", { class: "brand" }, `TapHound ${kind}`),
    h("h1", {}, pill(status), h("span", {}, title)),
  );
}

export function notices(lines) {
  return (
    lines.length > 0 &&
    h(
      "ul",
      { class: "notices" },
      lines.map((line) => h("li", {}, line)),
    )
  );
}

/** A bar of a timeline that is `total` long. */
export function span(start, length, total) {
  return { left: `${(100 * start) / total}%`, width: `${(100 * length) / total}%` };
}

/** An address in the report's own folder, whatever the path holds. */
export function fileUrl(path) {
  return `./${path.split("/").map(encodeURIComponent).join("/")}`;
}

export function fileLink(path, text) {
  return h("a", { href: fileUrl(path) }, text);
}

export function logView({ lines, cut }) {
  const levelOf = (line) => /(?:^|\s)([VDIWEFA])[ /]/.exec(line)?.[1] ?? "I";
  return h(
    "pre",
    { class: "log", tabindex: 0 },
    h(
      "span",
      {},
      cut && h("span", { class: "level-V" }, "… earlier lines are in the run's folder\n"),
      lines.map((line) => h("span", { class: `level-${levelOf(line)}` }, `${line}\n`)),
    ),
  );
}

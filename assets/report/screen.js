import { h, svg } from "./dom.js";

const CENTRED = ["button", "disabled", "image"];

function box({ left, top, right, bottom }, attributes, ...children) {
  const size = { width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
  return svg("rect", { x: left, y: top, ...size, ...attributes }, children);
}

/** The tree knows no font sizes, so the label takes the largest that its bounds allow, and is cut to fit. */
function labelOf(kind, bounds, label, unit) {
  const check = kind.endsWith("checked") ? (kind === "checked" ? "☑ " : "☐ ") : "";
  const text = [...(check + label.replace(/\s+/g, " "))];
  const padding = kind === "text" ? 0 : unit * 2;
  const width = bounds.right - bounds.left - 2 * padding;
  const tallest = Math.min((bounds.bottom - bounds.top) * 0.8, unit * 5.6);
  const size = Math.min(tallest, Math.max(unit * 3.6, width / (text.length * 0.56)));
  const room = Math.floor(width / (size * 0.54));
  if (text.length === 0 || room < 2 || size < unit * 1.5) return undefined;
  const centred = CENTRED.includes(kind);
  return svg(
    "text",
    {
      class: kind,
      x: centred ? (bounds.left + bounds.right) / 2 : bounds.left + padding,
      y: (bounds.top + bounds.bottom) / 2,
      "font-size": size,
      "text-anchor": centred ? "middle" : "start",
    },
    text.length > room ? `${text.slice(0, room - 1).join("")}…` : text.join(""),
  );
}

function boundsOf([, left, top, right, bottom]) {
  return { left, top, right, bottom };
}

function tipOf([, left, top, right, bottom, label, id]) {
  return svg("title", {}, [id && `#${id}`, label, `[${left},${top}][${right},${bottom}]`].filter(Boolean).join("  "));
}

function shapeOf(shape, unit) {
  const [kind, , , , , label] = shape;
  const bounds = boundsOf(shape);
  return [
    box(bounds, { class: kind, rx: kind === "window" ? 0 : unit * 1.6 }, tipOf(shape)),
    !["window", "list"].includes(kind) && labelOf(kind, bounds, label, unit),
  ];
}

/** Over a real picture, an element is only an outline, with its name for the pointer. */
function outlineOf(shape) {
  return !["window", "list"].includes(shape[0]) && box(boundsOf(shape), { class: "element" }, tipOf(shape));
}

function touchMarks({ bounds, points }, unit) {
  const [from, to] = points;
  const angle = to && (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return [
    bounds && box(bounds, { class: "target", rx: unit * 1.6 }),
    to && svg("line", { class: "stroke", x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
    to &&
      svg("path", {
        class: "arrow",
        d: "M2 0 -4 3.5 -4 -3.5Z",
        transform: `translate(${to.x} ${to.y}) rotate(${angle}) scale(${unit * 1.4})`,
      }),
    from && svg("circle", { class: "tap", cx: from.x, cy: from.y, r: unit * 4.5 }),
  ];
}

function candidateMarks({ bounds }, position, unit) {
  const radius = unit * 3.6;
  const x = Math.max(radius, bounds.right - radius);
  const y = Math.max(radius, bounds.top);
  return svg(
    "g",
    { class: "candidate", "data-position": position },
    box(bounds, { rx: unit }),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text", { x, y, "font-size": radius * 1.3, "text-anchor": "middle" }, String(position + 1)),
  );
}

/** A picture of a screen: the screenshot if there is one, else drawn from the tree, with the touch and near misses. */
export function picture({ sketch, screenshot, touch, outlines = false, candidates = [] }) {
  if (!sketch) {
    return screenshot
      ? h("img", { class: "screen", src: screenshot, alt: "Screenshot" })
      : h("div", { class: "screen blank" }, "No screen was saved");
  }
  const { width, height, keyboard, shapes } = sketch;
  const unit = Math.min(width, height) / 100;
  const drawn = () => [
    shapes.map((shape) => shapeOf(shape, unit)),
    keyboard && [box(keyboard, { class: "keyboard" }), labelOf("image", keyboard, "keyboard", unit)],
  ];
  return svg(
    "svg",
    {
      class: "screen",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": screenshot ? "Screenshot" : "The screen, drawn from its tree",
    },
    screenshot ? svg("image", { href: screenshot, width, height }) : drawn(),
    screenshot && outlines && shapes.map(outlineOf),
    touch && touchMarks(touch, unit),
    candidates.map((candidate, position) => candidateMarks(candidate, position, unit)),
  );
}

import { XMLParser } from "fast-xml-parser";
import { Failure } from "../platform/failure.ts";
import { quote, shorten } from "../platform/text.ts";
import { restoreClipped } from "./clipped.ts";
import { EMPTY_RECT, encloses, intersect, isEmpty, wholeOf } from "./rect.ts";
import { SYSTEM_UI } from "./system-windows.ts";
import type { Rect, UiNode, UiTree, UiWindow } from "./tree.ts";

export const MAX_NODES = 20_000;
export const MAX_DEPTH = 500;

type Attributes = Record<string, string | undefined>;

/** An element as fast-xml-parser gives it: its children under its tag name, its attributes under `:@`. */
type XmlElement = { ":@"?: Attributes } & Record<string, unknown>;

const WINDOW_KINDS: Record<string, UiWindow["kind"]> = { 1: "app", 2: "keyboard", 4: "overlay" };
const TEXT_FIELD_CLASS = /(EditText|AutoCompleteTextView|SearchAutoComplete)$/;
const END_TAG = "</hierarchy>";

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  trimValues: false,
  parseTagValue: false,
  // Its decoder drops emoji written as surrogate pairs.
  processEntities: false,
  jPath: false,
  maxNestedTags: MAX_DEPTH,
});

/**
 * Reads a `uiautomator dump`, an Appium page source or the resident helper's XML.
 * Without `display`, its size is taken from the roots and nothing is clipped to it.
 */
export function parseTree(xml: string, display?: UiTree["display"]): UiTree {
  // Appium lists a recent toast as a root with no bounds, under a package that is not its own.
  const roots = childrenOf(parseHierarchy(xml)).filter((root) => root[":@"]?.class !== "android.widget.Toast");
  const screen = display && wholeOf(display);
  let order = 0;

  const read = (element: XmlElement, window: UiWindow, parent: UiNode | undefined, above: Inherited): UiNode => {
    if (above.depth >= MAX_DEPTH) throw tooDeep();
    const attributes = element[":@"] ?? {};
    const reported = parseRect(attributes.bounds);
    const bounds = above.clip ? intersect(reported, above.clip) : reported;
    // A dump leaves out all that lies in a hidden element, so the other backends do too.
    const shown = above.shown && attributes["visible-to-user"] !== "false" && attributes.displayed !== "false";
    const node = nodeOf(attributes, order++, parent, window, bounds, shown && !isEmpty(bounds));
    window.nodes.push(node);
    const clips = node.scrollable || node.className === "android.webkit.WebView";
    const below = { depth: above.depth + 1, shown, clip: clips ? bounds : above.clip };
    for (const child of childrenOf(element)) node.children.push(read(child, window, node, below));
    return node;
  };

  const windows = roots.map((root) => {
    const window = windowOf(root[":@"] ?? {}, roots.length === 1);
    const top = read(root, window, undefined, { depth: 0, shown: true, clip: screen });
    if (display && isOldDump(root[":@"] ?? {})) restoreClipped(window, display);
    const panels = root[":@"]?.["window-region-rect"] === "false" ? panelsOf(top, window.bounds) : [];
    if (panels.length > 0) window.region = panels;
    return window;
  });
  const farthest = (edge: keyof Rect): number => windows.reduce((most, { bounds }) => Math.max(most, bounds[edge]), 0);
  return { windows, display: display ?? { width: farthest("right"), height: farthest("bottom") } };
}

interface Inherited {
  depth: number;
  shown: boolean;
  clip: Rect | undefined;
}

/** Other backends say what is visible. A dump has `drawing-order` only on versions that no longer clip it. */
function isOldDump(root: Attributes): boolean {
  return (root["visible-to-user"] ?? root.displayed ?? root["drawing-order"]) === undefined;
}

/** The helper gives only the box around a keyboard's parts, so they are taken to be its outermost views with keys. */
function panelsOf(node: UiNode, box: Rect): Rect[] {
  if (!node.visible) return [];
  const isPart = encloses(box, node.bounds) && !encloses(node.bounds, box);
  if (!isPart) return node.children.flatMap((child) => panelsOf(child, box));
  return hasKeys(node) ? [node.bounds] : [];
}

function hasKeys(node: UiNode): boolean {
  return node.visible && (node.clickable || node.children.some(hasKeys));
}

/** The tree under windows that a single-window backend does not list, such as the keyboard. */
export function withCoveringWindows(tree: UiTree, windows: readonly UiWindow[]): UiTree {
  return windows.length === 0 ? tree : { ...tree, windows: [...windows, ...tree.windows] };
}

function parseHierarchy(output: string): XmlElement {
  const start = output.indexOf("<hierarchy");
  if (start < 0) throw unreadable(`there is no layout in ${quote(shorten(output.trim(), 200))}`);
  const end = output.lastIndexOf(END_TAG);
  if (end < start) {
    if (/^<hierarchy[^<>]*\/>/.test(output.slice(start))) return { hierarchy: [] };
    throw unreadable(`it is cut off after ${output.length} characters`);
  }
  const xml = output.slice(start, end + END_TAG.length);
  if (hasTooManyElements(xml)) {
    throw new Failure("UI_SNAPSHOT_INVALID", `The layout has more than ${MAX_NODES} elements.`);
  }
  let top: XmlElement[];
  try {
    // The parser accepts unclosed tags, but then this marker ends up inside one of them.
    top = parser.parse(`${xml}<end/>`);
  } catch (error) {
    // Its message may quote the document, and so a secret.
    throw /nested tags/.test((error as Error).message) ? tooDeep() : unreadable("it is not well-formed XML");
  }
  if (top.length !== 2 || !top[0]?.hierarchy || !top[1]?.end) throw unreadable("its tags do not balance");
  return top[0];
}

function hasTooManyElements(xml: string): boolean {
  let elements = 0;
  for (let at = xml.indexOf("<", 1); at >= 0 && elements <= MAX_NODES; at = xml.indexOf("<", at + 1)) {
    if (xml[at + 1] !== "/") elements++;
  }
  return elements > MAX_NODES;
}

function childrenOf(element: XmlElement): XmlElement[] {
  const children = Object.values(element).find(Array.isArray) ?? [];
  return children.filter((child: XmlElement) => !("#text" in child));
}

function windowOf(root: Attributes, alone: boolean): UiWindow {
  const type = root["window-type"];
  const guessed = root.package === SYSTEM_UI ? "system" : "app";
  const kind = type === undefined ? guessed : (WINDOW_KINDS[type] ?? "system");
  const focused = root["window-focused"];
  return {
    kind,
    packageName: root.package || undefined,
    bounds: parseRect(root["window-bounds"] ?? root.bounds),
    // A backend that says nothing of windows reads the active one.
    focused: focused === undefined ? alone || kind === "app" : focused === "true",
    nodes: [],
  };
}

function nodeOf(
  attributes: Attributes,
  order: number,
  parent: UiNode | undefined,
  window: UiWindow,
  bounds: Rect,
  visible: boolean,
): UiNode {
  const className = decode(attributes.class);
  const password = attributes.password === "true";
  const editable = attributes.editable ? attributes.editable === "true" : TEXT_FIELD_CLASS.test(className ?? "");
  const text = decode(attributes.text);
  const hint = decode(attributes.hint);
  const saysHint = attributes["hint-showing"] ?? attributes["showing-hint"];
  // Newer dumps give the hint without saying whether it shows; older ones give no way to tell.
  const hintShowing = text !== undefined && (saysHint ? saysHint === "true" : text === hint);
  const checkable = attributes.checkable ? attributes.checkable === "true" : attributes.checked !== undefined;
  const start = attributes["selection-start"];
  const drawingOrder = attributes["drawing-order"];
  return {
    order,
    parent,
    children: [],
    window,
    packageName: attributes.package || undefined,
    className,
    resourceId: decode(attributes["resource-id"]),
    text: hintShowing ? undefined : text,
    hint: hintShowing ? text : hint,
    hintShowing,
    contentDescription: decode(attributes["content-desc"]),
    enabled: attributes.enabled !== "false",
    clickable: attributes.clickable === "true",
    longClickable: attributes["long-clickable"] === "true",
    scrollable: attributes.scrollable === "true",
    ...(attributes["can-scroll-forward"] === "true" &&
      attributes["can-scroll-backward"] === "true" && { scrollsBothWays: true }),
    focusable: attributes.focusable === "true",
    focused: attributes.focused === "true",
    selected: attributes.selected === "true",
    checked: checkable ? attributes.checked === "true" : undefined,
    editable,
    password,
    selection: start ? { start: Number(start), end: Number(attributes["selection-end"] ?? start) } : undefined,
    drawingOrder: drawingOrder ? Number(drawingOrder) : undefined,
    bounds,
    visible,
  };
}

function parseRect(text: string | undefined): Rect {
  const found = /^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]$/.exec(text ?? "");
  if (!found) throw unreadable("an element has no bounds");
  const rect = { left: Number(found[1]), top: Number(found[2]), right: Number(found[3]), bottom: Number(found[4]) };
  return isEmpty(rect) ? EMPTY_RECT : rect;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function decode(value: string | undefined): string | undefined {
  if (!value?.includes("&")) return value || undefined;
  return value.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d+|x[\da-fA-F]+));/g, (reference, name, number) => {
    if (name) return ENTITIES[name] as string;
    const code = Number(`0${number}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : reference;
  });
}

function unreadable(why: string): Failure {
  return new Failure("UI_SNAPSHOT_FAILED", `The layout could not be read: ${why}.`);
}

function tooDeep(): Failure {
  return new Failure("UI_SNAPSHOT_INVALID", `The layout is nested more than ${MAX_DEPTH} deep.`);
}

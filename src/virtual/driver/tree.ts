import type { Frame, Window } from "../ui/display.ts";
import { contains, formatBox, type Placed, reportedChildren } from "../ui/view.ts";
import { type Attributes, cached, helperAttributes, reportedWindows, typeOf } from "../ui/xml.ts";

const MAX_NODES = 20_000;
const MAX_DEPTH = 500;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const IF_NOT_EMPTY = ["class", "package", "resource-id", "text", "content-desc", "hint"];
const ALWAYS = ["hint-showing", "editable", "enabled", "visible-to-user"];
const IF_TRUE = [
  "clickable",
  "long-clickable",
  "scrollable",
  "can-scroll-forward",
  "can-scroll-backward",
  "focusable",
  "focused",
  "selected",
  "password",
];
const IF_KNOWN = ["checked", "selection-start", "selection-end", "drawing-order", "bounds"];

export interface Node {
  placed: Placed;
  window: Window;
  /** The id of its window. */
  inWindow: number;
  attributes: Attributes;
}

const windowIds = new WeakMap<object, number>();
const systemIds = new Map<string, number>();
let lastWindowId = 0;

/** A window keeps its id for as long as it exists, and each dialog is a new window. */
function windowId({ kind, activity, title }: Window): number {
  const owner = kind === "dialog" ? activity?.dialog : kind === "app" ? activity : undefined;
  const id = (owner ? windowIds.get(owner) : systemIds.get(title)) ?? ++lastWindowId;
  if (owner) windowIds.set(owner, id);
  else systemIds.set(title, id);
  return id;
}

function written(attributes: Attributes): string {
  const escaped = (value: unknown): string =>
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what the driver writes by number
    String(value).replace(/[&<>"\x00-\x1f]/g, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
}

function attributesOf(placed: Placed, drawn: number, window: Window, frame: Frame): Attributes {
  const { onLongClick, onDrop, field } = placed.view;
  const all: Attributes = {
    ...helperAttributes(placed, drawn, window, frame),
    "long-clickable": Boolean(onLongClick ?? onDrop ?? field),
  };
  return Object.fromEntries([
    ...IF_NOT_EMPTY.map((name) => [name, all[name] || undefined]),
    ...ALWAYS.map((name) => [name, Boolean(all[name])]),
    ...IF_TRUE.map((name) => [name, all[name] || undefined]),
    ...IF_KNOWN.map((name) => [name, all[name]]),
  ]);
}

/** Every window as the driver writes it, and its nodes in document order. Undefined if there are too many. */
export function treeOf(frame: Frame): { xml: string; nodes: Node[] } | undefined {
  return cached(frame, "driver", () => {
    const nodes: Node[] = [];
    let tooLarge = false;
    const write = (placed: Placed, drawn: number, depth: number, window: Window): string => {
      tooLarge ||= depth >= MAX_DEPTH || nodes.length >= MAX_NODES;
      if (tooLarge) return "";
      const attributes = attributesOf(placed, drawn, window, frame);
      nodes.push({ placed, window, inWindow: windowId(window), attributes });
      const ofWindow = depth === 0 && {
        "window-id": windowId(window),
        "window-type": typeOf(window),
        "window-focused": window === frame.active,
        "window-bounds": formatBox(placed.shown ?? placed.box),
      };
      const children = reportedChildren(placed).map(({ child, drawn }) => write(child, drawn, depth + 1, window));
      return `<node${written({ ...ofWindow, ...attributes })}>${children.join("")}</node>`;
    };
    const roots = reportedWindows(frame).map((window) => write(window.root, 1, 0, window));
    return tooLarge
      ? undefined
      : { xml: `<hierarchy rotation="${frame.rotation}">${roots.join("")}</hierarchy>`, nodes };
  });
}

/**
 * A node of an earlier tree, as it is now. The views are made anew for each frame, so it is known by its place among
 * those that are like it: in all that they say, or else in their class and id.
 */
export function fetchAgain(node: Node, then: Node[], now: Node[]): Node | undefined {
  for (const names of [IF_NOT_EMPTY, ["class", "resource-id"]]) {
    const isLike = ({ inWindow, attributes }: Node): boolean =>
      inWindow === node.inWindow && names.every((name) => attributes[name] === node.attributes[name]);
    const found = now.filter(isLike)[then.filter(isLike).indexOf(node)];
    if (found) return found;
  }
  return undefined;
}

/** The windows above a node's that hold a point, each with its bounds. */
export function windowsOver({ window }: Node, frame: Frame, x: number, y: number): string[] {
  const windows = reportedWindows(frame);
  return windows
    .slice(0, windows.indexOf(window))
    .flatMap(({ title, root }) =>
      root.shown && contains(root.shown, x, y) ? `${title} ${formatBox(root.shown)}` : [],
    );
}

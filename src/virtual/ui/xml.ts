import { type Frame, SYSTEM_UI, type Window } from "./display.ts";
import { type Box, formatBox, intersect, isClickable, type Placed, reportedChildren, textOf } from "./view.ts";

const DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
export const WINDOW_TYPES = { app: 1, dialog: 1, popup: 1, keyboard: 2, system: 3 };
const TYPE_NAMES = ["", "TYPE_APPLICATION", "TYPE_INPUT_METHOD", "TYPE_SYSTEM"];

export type Attributes = Record<string, string | number | boolean | undefined>;

function escapeEach(text: string, pattern: RegExp): string {
  return text.replace(pattern, (character) => ENTITIES[character] ?? `&#${character.codePointAt(0)};`);
}

function quoteFully(text: string): string {
  return `"${escapeEach(text, /[&<>"'\t\n\r]/g)}"`;
}

/** KXmlSerializer: single quotes around a value that holds a double one, and emoji by number. */
function quoteAsDump(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the dumper turns exactly these into dots
  const clean = text.replace(/[\x01-\x08\x0b\x0c\x0e-\x1f]/g, ".");
  const escaped = escapeEach(clean, /[&<>\t\n\r\u{10000}-\u{10ffff}]/gu);
  return text.includes('"') ? `'${escapeEach(escaped, /'/g)}'` : `"${escaped}"`;
}

function attributeText(attributes: Attributes, quote: (text: string) => string): string {
  let text = "";
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) text += ` ${name}=${typeof value === "string" ? quote(value) : `"${value}"`}`;
  }
  return text;
}

export function cached<T>(frame: Frame, key: string, make: () => T): T {
  if (!frame.cache.has(key)) frame.cache.set(key, make());
  return frame.cache.get(key) as T;
}

function isVisible(node: Placed): boolean {
  return node.unclipped || node.shown !== undefined;
}

function boundsOf(node: Placed): Box {
  return node.shown ?? node.box;
}

function isScrollable({ view }: Placed): boolean {
  return Boolean(view.onPage ?? view.scroller?.range);
}

function dumpAttributes(node: Placed, index: number, window: Window, frame: Frame, clip: Box): Attributes {
  const { view } = node;
  return {
    index,
    text: textOf(view) ?? "",
    "resource-id": node.resourceId,
    class: view.className,
    package: window.packageName,
    "content-desc": view.description ?? "",
    checkable: view.checked !== undefined,
    checked: view.checked === true,
    clickable: isClickable(view),
    enabled: !view.disabled && !view.saysDisabled,
    focusable: isClickable(view),
    focused: view.field !== undefined && view.field === frame.focused,
    scrollable: isScrollable(node),
    "long-clickable": Boolean(view.onLongClick ?? view.onDrop ?? view.field),
    password: Boolean(view.field?.options.password),
    selected: Boolean(view.selected),
    bounds: formatBox(intersect(clip, node.shown)),
  };
}

/** Accessibility takes a window of the type PHONE for an app's. */
export function typeOf({ kind, type }: Window): number {
  return type === "PHONE" ? WINDOW_TYPES.app : WINDOW_TYPES[kind];
}

/** For a reader that asks for every window, Android calls a node that lies wholly under another window not visible. */
function isUnder(node: Placed, covers: Window[]): boolean {
  const { left, top, right, bottom } = boundsOf(node);
  return covers.some(
    ({ root: { box } }) => box.left <= left && box.top <= top && box.right >= right && box.bottom >= bottom,
  );
}

/** `uiautomator dump`: the active window's visible nodes, clipped to `clip`. */
export function dumpXml(frame: Frame, window: Window, clip: Box, api: number): string {
  return cached(frame, "dump", () => DECLARATION + hierarchyXml(frame, window, clip, api, []));
}

/** `uiautomator dump --windows`. A popup is listed by itself, and again inside its parent. */
export function dumpWindowsXml(frame: Frame, clip: Box, api: number): string {
  const windows = reportedWindows(frame);
  const write = (window: Window, index: number): string => {
    const at = windows.indexOf(window);
    const active = window === frame.active;
    const attributes = {
      index,
      title: window.activity?.app.label ?? "",
      bounds: formatBox(boundsOf(window.root)),
      active,
      focused: active,
      "accessibility-focused": false,
      id: 100 - at,
      layer: windows.length - 1 - at,
      type: TYPE_NAMES[typeOf(window)],
    };
    const children = window.kind === "app" ? windows.filter(({ kind }) => kind === "popup") : [];
    const content = children.map(write).join("") + hierarchyXml(frame, window, clip, api, windows.slice(0, at));
    return `<window${attributeText(attributes, quoteAsDump)}>${content}</window>`;
  };
  return `${DECLARATION}<displays><display id="0">${windows.map(write).join("")}</display></displays>`;
}

function hierarchyXml(frame: Frame, window: Window, clip: Box, api: number, covers: Window[]): string {
  const write = (node: Placed, index: number, drawn: number): string => {
    if (!isVisible(node) || (node !== window.root && isUnder(node, covers))) return "";
    const newer = api >= 35 ? { "drawing-order": drawn, hint: node.view.field?.hint ?? "" } : {};
    const attributes = attributeText({ ...dumpAttributes(node, index, window, frame, clip), ...newer }, quoteAsDump);
    const children = reportedChildren(node)
      .map(({ child, drawn }, at) => write(child, at, drawn))
      .join("");
    return children ? `<node${attributes}>${children}</node>` : `<node${attributes} />`;
  };
  return `<hierarchy rotation="${frame.rotation}">${write(window.root, 0, 1)}</hierarchy>`;
}

/** Appium's page source: indented, with elements named after their class. */
export function appiumXml(frame: Frame, window: Window): string {
  const { width, height, rotation } = frame;
  const write = (node: Placed, index: number, drawn: number, indent: string): string => {
    if (!isVisible(node)) return "";
    const { field, className, description } = node.view;
    const attributes = attributeText(
      {
        ...dumpAttributes(node, index, window, frame, { left: 0, top: 0, right: width, bottom: height }),
        "resource-id": node.resourceId || undefined,
        "content-desc": description,
        displayed: true,
        hint: field?.hint || undefined,
        "showing-hint": Boolean(field?.showsHint),
        "drawing-order": drawn,
      },
      quoteFully,
    );
    const children = reportedChildren(node)
      .map(({ child, drawn }, at) => write(child, at, drawn, `${indent}  `))
      .join("");
    return `${indent}<${className}${attributes}${children ? `>\n${children}${indent}</${className}>` : " />"}\n`;
  };
  const root = attributeText({ index: 0, class: "hierarchy", rotation, width, height }, quoteFully);
  return cached(
    frame,
    "appium",
    () => `${DECLARATION}\n<hierarchy${root}>\n${write(window.root, 0, 1, "  ")}</hierarchy>`,
  );
}

/** The windows that accessibility reports: none behind a modal one. */
export function reportedWindows(frame: Frame): Window[] {
  return frame.windows
    .filter(
      (window, at) => window.packageName === SYSTEM_UI || !frame.windows.slice(0, at).some((above) => above.modal),
    )
    .map((window) => (window.listed ? { ...window, root: window.listed } : window));
}

export interface HelperTree {
  xml: string;
  nodeCount: number;
  windowCount: number;
  truncated: boolean;
}

/** The resident helper's tree: every window, invisible nodes too. */
export function helperTree(frame: Frame, limits: { maxDepth: number; maxNodes: number }, api: number): HelperTree {
  return cached(frame, `helper ${limits.maxDepth} ${limits.maxNodes}`, () => {
    const windows = reportedWindows(frame);
    let nodeCount = 0;
    let truncated = false;
    const write = (node: Placed, index: number, drawn: number, depth: number, window: Window): string => {
      if (depth > limits.maxDepth || nodeCount >= limits.maxNodes) {
        truncated = true;
        return "";
      }
      nodeCount++;
      const ofWindow =
        depth > 0
          ? {}
          : {
              "window-index": index,
              "window-type": typeOf(window),
              "window-layer": windows.length - 1 - index,
              "window-active": window === frame.active,
              "window-focused": window === frame.active,
              "window-bounds": formatBox(boundsOf(node)),
              "window-region-rect": (window.kind === "keyboard" && api >= 33) || undefined,
            };
      const attributes = attributeText(
        { index, ...ofWindow, ...helperAttributes(node, drawn, window, frame) },
        quoteFully,
      );
      const children = reportedChildren(node)
        .map(({ child, drawn }, at) => write(child, at, drawn, depth + 1, window))
        .join("");
      return children ? `<node${attributes}>${children}</node>` : `<node${attributes} />`;
    };
    const roots = windows.map((window, at) => write(window.root, at, at + 1, 0, window)).join("");
    return {
      xml: `${DECLARATION}<hierarchy rotation="0">${roots}</hierarchy>`,
      nodeCount,
      windowCount: windows.length,
      truncated,
    };
  });
}

export function helperAttributes(node: Placed, drawn: number, window: Window, frame: Frame): Attributes {
  const { view } = node;
  const { field, scroller } = view;
  const focused = field !== undefined && field === frame.focused;
  const cursor = focused ? field.reportedCursor : undefined;
  const scrollable = isScrollable(node) || undefined;
  const above = frame.windows.slice(0, frame.windows.indexOf(window));
  const passing = above.filter(({ kind, frame }) => kind === "popup" || frame);
  return {
    text: textOf(view),
    "hint-showing": Boolean(field?.showsHint),
    hint: field?.hint || undefined,
    editable: field !== undefined,
    "selection-start": focused && field.allSelected ? 0 : cursor,
    "selection-end": cursor,
    "resource-id": node.resourceId || undefined,
    class: view.className,
    package: window.packageName,
    "content-desc": view.description,
    "visible-to-user": isVisible(node) && !isUnder(node, passing),
    "drawing-order": drawn,
    clickable: isClickable(view) || undefined,
    enabled: !view.disabled && !view.saysDisabled,
    focusable: isClickable(view) || undefined,
    focused: focused || undefined,
    selected: Boolean(view.selected),
    checked: view.checked,
    scrollable,
    "can-scroll-forward": scrollable && (!scroller || scroller.offset < scroller.range),
    "can-scroll-backward": scrollable && (!scroller || scroller.offset > 0),
    password: Boolean(field?.options.password),
    bounds: formatBox(boundsOf(node)),
  };
}

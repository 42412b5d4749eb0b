import { Failure } from "../platform/failure.ts";
import { parseTree } from "../screen/parse-tree.ts";
import { overlap } from "../screen/rect.ts";
import type { UiTree, UiWindow } from "../screen/tree.ts";
import { parseWindowDump } from "./parse/window-dump.ts";

/** The popups of the active window's app that `tree` lists, with nothing in them. */
export function unreadPopups({ windows }: UiTree): UiWindow[] {
  const owner = windows.find(({ focused }) => focused)?.packageName;
  return windows.filter(
    ({ kind, packageName, nodes }) => kind === "app" && packageName === owner && nodes.length === 0,
  );
}

/**
 * Fills in the popups of `tree` from a later `uiautomator dump --windows`. That dump cannot stand in for the plain one,
 * since it leaves out whatever lies wholly under a popup or the keyboard, which would then seem to be absent.
 */
export function withPopups(tree: UiTree, xml: string): UiTree {
  const dumped = parseWindowDump(xml);
  const read = (root: string): UiWindow[] => parseTree(`<hierarchy>${root}</hierarchy>`, tree.display).windows;
  const covers = tree.windows.filter(({ nodes }) => nodes.length === 0);
  const wordsIn = (windows: UiWindow[]): string =>
    windows
      .flatMap(({ nodes }) => nodes)
      .filter(({ bounds }) => !covers.some((cover) => overlap(cover.bounds, bounds)))
      .flatMap(({ text, contentDescription }) => text ?? contentDescription ?? [])
      .join("\n");
  const page = dumped.filter(({ focused }) => focused).flatMap(({ root }) => read(root));
  if (page.length === 0 || wordsIn(page) !== wordsIn(tree.windows)) {
    throw new Failure("UI_SNAPSHOT_FAILED", "the screen changed while uiautomator dump read its popup");
  }

  const above = dumped.slice(
    0,
    dumped.findIndex(({ focused }) => focused),
  );
  const popups = new Set(above.filter(({ isApp }) => isApp).flatMap(({ root }) => read(root)));
  const unread = unreadPopups(tree);
  const windows = tree.windows.map((window) => {
    const popup = unread.includes(window) && [...popups].find(({ bounds }) => overlap(bounds, window.bounds));
    if (!popup) return window;
    popups.delete(popup);
    return Object.assign(popup, { focused: false });
  });
  // Earlier samples share the page's nodes, so those keep their numbers, and the popups' come before them.
  const added = windows.filter((window) => !tree.windows.includes(window)).flatMap(({ nodes }) => nodes);
  for (const [at, node] of added.entries()) node.order = at - added.length;
  return { ...tree, windows };
}

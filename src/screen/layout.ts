import { maskedText, shortId } from "./node.ts";
import { centerOf, EMPTY_RECT, isEmpty, wholeOf } from "./rect.ts";
import { type Screen, shownChildren, shownRoots } from "./screen.ts";
import type { Point, Rect, UiNode, UiTree, UiWindow } from "./tree.ts";

/** A visible element as `observe`, snapshots and reports give it. */
export interface Element {
  id: string;
  /** Without its package. */
  resourceId?: string;
  /** The id's package, where it is not the app's. */
  resourcePackage?: string;
  className?: string;
  text?: string;
  hint?: string;
  hintShowing?: boolean;
  contentDescription?: string;
  clickable?: boolean;
  longClickable?: boolean;
  scrollable?: boolean;
  focusable?: boolean;
  focused?: boolean;
  enabled: boolean;
  checked?: boolean;
  selected?: boolean;
  editable?: boolean;
  password?: boolean;
  center?: Point;
  bounds?: Rect;
  children: Element[];
}

export interface SavedLayout {
  activity?: string;
  display: UiTree["display"];
  keyboard?: Rect;
  /** One root for each window, topmost first. */
  layout: Element[];
}

export function layoutOf(screen: Screen): Element[] {
  let next = 0;
  const elementOf = (node: UiNode): Element => {
    const resourceId = node.resourceId && shortId(node.resourceId);
    const owner =
      resourceId === node.resourceId ? undefined : node.resourceId?.slice(0, node.resourceId.lastIndexOf(":id/"));
    return {
      id: `ui-${next++}`,
      ...(resourceId && { resourceId }),
      ...(owner && owner !== screen.packageName && { resourcePackage: owner }),
      ...(node.className && { className: node.className }),
      ...(node.text && { text: maskedText(node) }),
      ...(node.hint && { hint: node.hint }),
      ...(node.hintShowing && { hintShowing: true }),
      ...(node.contentDescription && { contentDescription: node.contentDescription }),
      clickable: node.clickable,
      longClickable: node.longClickable,
      scrollable: node.scrollable,
      focusable: node.focusable,
      focused: node.focused,
      enabled: node.enabled,
      ...(node.checked !== undefined && { checked: node.checked }),
      ...(node.selected && { selected: true }),
      ...(node.editable && { editable: true }),
      ...(node.password && { password: true }),
      center: centerOf(node.bounds),
      bounds: node.bounds,
      children: shownChildren(screen, node).map(elementOf),
    };
  };
  return shownRoots(screen).map(elementOf);
}

export function savedLayoutOf(screen: Screen, activity: string | undefined): SavedLayout {
  return { activity, display: screen.tree.display, keyboard: screen.keyboard, layout: layoutOf(screen) };
}

/** Makes a stored layout searchable again. */
export function screenFromLayout(layout: readonly Element[], packageName: string, display: UiTree["display"]): Screen {
  const bounds = wholeOf(display);
  const window: UiWindow = { kind: "app", packageName, bounds, focused: true, nodes: [] };
  const add = (element: Element, parent: UiNode | undefined): UiNode => {
    const { resourceId, resourcePackage } = element;
    const node: UiNode = {
      order: window.nodes.length,
      parent,
      children: [],
      window,
      packageName,
      className: element.className,
      resourceId: resourcePackage ? `${resourcePackage}:id/${resourceId}` : resourceId,
      text: element.text,
      hint: element.hint,
      hintShowing: element.hintShowing,
      contentDescription: element.contentDescription,
      enabled: element.enabled,
      clickable: element.clickable ?? false,
      longClickable: element.longClickable ?? false,
      scrollable: element.scrollable ?? false,
      focusable: element.focusable ?? false,
      focused: element.focused ?? false,
      selected: element.selected ?? false,
      checked: element.checked,
      editable: element.editable ?? false,
      password: element.password ?? false,
      bounds: element.bounds ?? EMPTY_RECT,
      visible: !isEmpty(element.bounds ?? EMPTY_RECT),
    };
    window.nodes.push(node);
    node.children = element.children.map((child) => add(child, node));
    return node;
  };
  for (const root of layout) add(root, undefined);
  const nodes = window.nodes.filter((node) => node.visible);
  return { tree: { windows: [window], display }, packageName, windows: [window], nodes, hasFocus: true };
}

import type { Field } from "./field.ts";
import type { Scroller } from "./scroller.ts";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What an app asks to have on screen. Children are stacked from the top, or side by side in a `row`. */
export interface View {
  className: string;
  id?: string | undefined;
  text?: string;
  description?: string;
  children?: (View | false | undefined)[];
  row?: boolean;
  height?: number | "fill";
  /** Floats over its siblings; a negative `top` or `left` counts from the parent's far edge. */
  float?: { left?: number; top: number; width?: number };
  /** Compose and web content: no package before the ids. */
  bareIds?: boolean;
  /** Web content: reported as visible wherever it lies. */
  unclipped?: boolean;
  /** A list that keeps only the rows on screen. */
  recycles?: boolean;
  /** It has a background, which hides what lies under it. No tree says so. */
  opaque?: boolean;
  /** Its background, as 0xRRGGBB, where it is not the theme's. No tree says so. */
  colour?: number;
  /** It is drawn and takes touches, but is hidden from accessibility. */
  unreported?: boolean;
  /** Its children are reported by position, as Android does it. For the others that is the order that they are in. */
  layered?: boolean;
  /** A DrawerLayout's scrim, which is no view: it takes the touches beside the last child. */
  onScrimTap?: (() => void) | undefined;
  moving?: boolean;
  disabled?: boolean;
  /** It is reported as disabled, and takes touches all the same. */
  saysDisabled?: boolean;
  checked?: boolean;
  selected?: boolean;
  field?: Field;
  scroller?: Scroller;
  /** Called with where the finger was, in shares of the view. */
  onClick?: (share?: { x: number; y: number }) => void;
  onDoubleClick?: () => void;
  onLongClick?: () => void;
  onPinch?: (scale: number) => void;
  /** Makes the view draggable after a hold; called with the id of the view that it is dropped on. */
  onDrop?: (targetId: string | undefined) => void;
  /** The hold that starts its drag, where a toolkit has its own time in place of the system's. */
  holdMs?: number;
  /** Called when a finger that has moved over it lifts. */
  onLift?: () => void;
  /** Called with 1 when a horizontal swipe goes left, and -1 when it goes right. */
  onPage?: (step: number) => void;
}

/** A view at its place on the display. */
export interface Placed {
  view: View;
  resourceId: string;
  /** Before clipping. */
  box: Box;
  /** The part that its ancestors leave in sight, if any. */
  shown: Box | undefined;
  unclipped: boolean;
  moving: boolean;
  children: Placed[];
}

const LEAF_HEIGHT = 140;
const MARGIN = { x: 24, y: 10 };

export function intersect(a: Box, b: Box | undefined): Box | undefined {
  if (!b) return undefined;
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return left < right && top < bottom ? { left, top, right, bottom } : undefined;
}

export function contains(box: Box | undefined, x: number, y: number): boolean {
  return box !== undefined && x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

export function formatBox(box: Box | undefined): string {
  return box ? `[${box.left},${box.top}][${box.right},${box.bottom}]` : "[0,0][0,0]";
}

export function isClickable(view: View): boolean {
  return Boolean(view.onClick ?? view.field);
}

export function textOf(view: View): string | undefined {
  return view.field?.showsHint ? view.field.hint : (view.field?.drawn() ?? view.text);
}

export function labelOf(placed: Placed): string | undefined {
  return flatten(placed)
    .map(({ view }) => textOf(view) || view.description)
    .find(Boolean);
}

export function flatten(placed: Placed): Placed[] {
  return [placed, ...placed.children.flatMap(flatten)];
}

/** A node's children in the order that accessibility reports them, each with its place in the drawing order, from 1. */
export function reportedChildren({ view, children }: Placed): { child: Placed; drawn: number }[] {
  const listed = children.map((child, at) => ({ child, drawn: at + 1 })).filter(({ child }) => !child.view.unreported);
  return view.layered ? listed.sort((a, b) => byPosition(a.child, b.child)) : listed;
}

/** `ViewGroup.ViewLocationHolder`: from the top, then from the left, then the larger, then the one with no children. */
function byPosition({ box: a, children }: Placed, { box: b, children: others }: Placed): number {
  if (a.bottom <= b.top) return -1;
  if (a.top >= b.bottom) return 1;
  const place = a.left - b.left || a.top - b.top || b.bottom - a.bottom || b.right - a.right;
  return place || Math.sign(children.length) - Math.sign(others.length);
}

function childrenOf(view: View): View[] {
  return (view.children ?? []).filter((child) => child !== false && child !== undefined);
}

function heightOf(view: View): number {
  if (typeof view.height === "number") return view.height;
  const heights = childrenOf(view)
    .filter((child) => !child.float)
    .map(heightOf);
  if (heights.length === 0) return LEAF_HEIGHT;
  return view.row ? Math.max(...heights) : heights.reduce((sum, height) => sum + height);
}

export interface Surroundings {
  packageName: string;
  clip: Box | undefined;
  bareIds?: boolean | undefined;
  unclipped?: boolean | undefined;
  moving: boolean;
}

export function place(view: View, box: Box, around: Surroundings): Placed {
  const shown = intersect(box, around.clip);
  const views = childrenOf(view);
  const stacked = views.filter((child) => !child.float);
  view.scroller?.setRange(stacked.reduce((sum, child) => sum + heightOf(child), box.top - box.bottom));
  const inside: Surroundings = {
    packageName: around.packageName,
    clip: shown,
    bareIds: around.bareIds || view.bareIds,
    unclipped: around.unclipped || view.unclipped,
    moving: around.moving || Boolean(view.moving || view.scroller?.gliding),
  };
  const children: Placed[] = [];
  let top = box.top - (view.scroller?.offset ?? 0);
  for (const child of views) {
    let slot = { ...box, top, bottom: child.height === "fill" ? box.bottom : top + heightOf(child) };
    if (child.float) slot = floatingSlot(child, child.float, box);
    else if (view.row) {
      const edge = (column: number): number =>
        box.left + Math.round(((box.right - box.left) * column) / stacked.length);
      slot = { ...slot, left: edge(stacked.indexOf(child)), right: edge(stacked.indexOf(child) + 1) };
    } else top = slot.bottom;
    if (view.recycles && !intersect(slot, shown)) continue;
    children.push(place(child, child.children || child.height === "fill" ? slot : inset(slot), inside));
  }
  const qualified = !view.id || around.bareIds || view.id.includes(":");
  const resourceId = qualified ? (view.id ?? "") : `${around.packageName}:id/${view.id}`;
  return { view, resourceId, box, shown, unclipped: Boolean(around.unclipped), moving: inside.moving, children };
}

function floatingSlot(view: View, { left = 0, top, width }: NonNullable<View["float"]>, parent: Box): Box {
  const x = left + (left < 0 ? parent.right : parent.left);
  const y = top + (top < 0 ? parent.bottom : parent.top);
  return { left: x, top: y, right: width ? x + width : parent.right, bottom: y + heightOf(view) };
}

function inset(box: Box): Box {
  return {
    left: box.left + MARGIN.x,
    top: box.top + MARGIN.y,
    right: box.right - MARGIN.x,
    bottom: box.bottom - MARGIN.y,
  };
}

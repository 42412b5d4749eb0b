export interface Point {
  x: number;
  y: number;
}

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** One element, the same whichever backend read it. Empty strings are left out. */
export interface UiNode {
  /** Position in document order over the whole tree. */
  order: number;
  parent: UiNode | undefined;
  children: UiNode[];
  window: UiWindow;
  packageName?: string;
  className?: string;
  /** As Android gives it: `com.x:id/ok`, or a bare Compose tag. */
  resourceId?: string;
  /** The value. Never the hint, where the backend lets us tell. */
  text?: string;
  hint?: string;
  /** The field is empty and Android reported its hint in place of a text. */
  hintShowing?: boolean;
  contentDescription?: string;
  enabled: boolean;
  clickable: boolean;
  /** The resident helper does not report it, so nothing may require it. */
  longClickable: boolean;
  scrollable: boolean;
  /** It is at neither of its ends. A dump does not tell. */
  scrollsBothWays?: boolean;
  focusable: boolean;
  focused: boolean;
  selected: boolean;
  /** Undefined unless the element is checkable. */
  checked?: boolean;
  editable: boolean;
  password: boolean;
  /** The cursor or selection of a text field, where the backend reports it. */
  selection?: { start: number; end: number };
  drawingOrder?: number;
  /** Clipped to the display and to what scrolls it; empty when nothing of it is on screen. */
  bounds: Rect;
  /** An old phone's dump cut it off the foot of the screen. It is there, but `bounds` is only the nearest known place. */
  clipped?: boolean;
  /** Visible to the user, with some area on the display. */
  visible: boolean;
}

export interface UiWindow {
  kind: "app" | "keyboard" | "system" | "overlay";
  packageName?: string;
  /** Where it takes touches. */
  bounds: Rect;
  /** The parts of `bounds` that do, where not all of it does, as with a floating keyboard. */
  region?: Rect[];
  focused: boolean;
  /** In document order. Empty for a window whose content the backend does not read. */
  nodes: UiNode[];
}

export interface UiTree {
  /** Topmost first. */
  windows: UiWindow[];
  display: { width: number; height: number };
}

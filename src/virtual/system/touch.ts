import type { Device } from "../device.ts";
import type { Touched } from "../trace.ts";
import type { Window } from "../ui/display.ts";
import { CHARACTER_WIDTH, TEXT_PADDING } from "../ui/screenshot.ts";
import { contains, isClickable, labelOf, type Placed, type View } from "../ui/view.ts";

// ViewConfiguration's values, at 420 dpi.
const TOUCH_SLOP = 21;
const MIN_FLING_VELOCITY = 131;
const DOUBLE_TAP_MS = { min: 40, max: 300 };
const VELOCITY_HORIZON_MS = 100;

/** ViewPager turns on a fling of 400 dp/s, or on a drag over this share of its width beyond its own slop of 16 dp. */
const PAGER = { velocity: 1050, share: 0.6, slop: 2 * TOUCH_SLOP };

/** `time` is the event's own, so that a busy host does not turn a tap into a hold. */
export interface Sample {
  x: number;
  y: number;
  time: number;
  /** A second finger, which is down for as long as the first. */
  second?: { x: number; y: number } | undefined;
}

interface Contact {
  window: Window | undefined;
  /** The views under the finger, innermost first. */
  path: Placed[];
  samples: Sample[];
  start: Sample;
  /** When the finger left the slop. */
  movedAt: number | undefined;
  /** A touch that stops a gliding or stretched list clicks nothing. */
  stoppedGlide: boolean;
  touched: Touched;
}

function takesTouch(view: View): boolean {
  return isClickable(view) || Boolean(view.onLongClick ?? view.onDrop);
}

/** Later siblings are drawn on top, so they are asked first; one that takes no touch lets it through. */
function pathAt(node: Placed, x: number, y: number): Placed[] {
  if (!contains(node.shown, x, y)) return [];
  const { onScrimTap } = node.view;
  if (onScrimTap && !contains(node.children.at(-1)?.shown, x, y)) {
    return [{ ...node, view: { ...node.view, onClick: onScrimTap } }];
  }
  const paths = node.children.map((child) => pathAt(child, x, y)).filter((path) => path.length > 0);
  const taken = paths.findLast((path) => path.some(({ view }) => takesTouch(view) || view.scroller));
  return [...(taken ?? paths.at(-1) ?? []), node];
}

/** One finger, or two that pinch. */
export class Touchscreen {
  private contact: Contact | undefined;
  private lastTap: { id: string | undefined; time: number } | undefined;

  constructor(private readonly device: Device) {}

  get longPressMs(): number {
    return this.device.api >= 30 ? 400 : 500;
  }

  tap(x: number, y: number, via: "touch" | "fill" = "touch"): void {
    const sample = { x, y, time: performance.now() };
    this.down(sample);
    this.up(sample, via);
  }

  /** Plays a gesture whose samples count their time from 0. */
  async play(samples: Sample[], signal: AbortSignal): Promise<void> {
    const start = performance.now();
    const { timing } = this.device;
    const timed = samples.map((sample) => ({ ...sample, time: start + sample.time }));
    this.down(timed[0] as Sample);
    for (const sample of timed.slice(1)) {
      await timing.sleep(start + timing.paced(sample.time - start) - performance.now(), signal);
      this.move(sample);
    }
    this.up(timed.at(-1) as Sample);
  }

  down(sample: Sample): void {
    const { display, activities } = this.device;
    const { x, y } = sample;
    const window = display.frame().windows.find((each) => each.modal || contains(each.root.shown, x, y));
    const path = window ? pathAt(window.root, x, y) : [];
    const target = path.find(({ view }) => takesTouch(view)) ?? path.find(({ view }) => view.scroller ?? view.onPage);
    const scroller = path.find(({ view }) => view.scroller)?.view.scroller;
    const stoppedGlide = scroller?.isAtRest === false;
    const stale = display.frozen || (window?.activity !== undefined && window.activity !== activities.top);
    const touched: Touched = {
      x,
      y,
      id: target?.view.id?.replace(/.*:id\//, ""),
      label: target && labelOf(target),
      window: window?.kind,
      activity: (window?.activity ?? activities.top).className,
      moving: stale || Boolean((path[0] ?? window?.root)?.moving),
    };
    if (stoppedGlide) scroller?.scrollBy(0);
    const deaf = window?.activity !== undefined && (window.activity !== activities.top || window.activity.process.hang);
    this.contact = {
      window,
      path: deaf ? [] : path,
      samples: [sample],
      start: sample,
      movedAt: undefined,
      stoppedGlide,
      touched,
    };
  }

  move(sample: Sample): void {
    const contact = this.contact;
    if (!contact) return;
    const previous = contact.samples.at(-1) as Sample;
    contact.samples.push(sample);
    if (sample.second) return;
    let distance = previous.y - sample.y;
    if (contact.movedAt === undefined) {
      if (Math.hypot(sample.x - contact.start.x, sample.y - contact.start.y) <= TOUCH_SLOP) return;
      contact.movedAt = sample.time;
      const travelled = contact.start.y - sample.y;
      distance = travelled - Math.sign(travelled) * Math.min(TOUCH_SLOP, Math.abs(travelled));
    }
    if (this.dragged(contact) || distance === 0) return;
    contact.path.find(({ view }) => view.scroller)?.view.scroller?.scrollBy(distance);
    this.device.display.changed();
  }

  up(sample: Sample, via: "touch" | "fill" = "touch"): void {
    const contact = this.contact;
    if (!contact) return;
    const last = contact.samples.at(-1) as Sample;
    if (sample.x !== last.x || sample.y !== last.y) this.move(sample);
    this.contact = undefined;
    const { device } = this;
    if (via === "touch") device.faults.beforeAction();
    const durationMs = Math.round(sample.time - contact.start.time);
    const target = contact.stoppedGlide ? undefined : contact.path.find(({ view }) => takesTouch(view));
    const usable = target?.view.disabled ? undefined : target;
    if (last.second) this.pinch(contact, last, usable);
    else if (contact.movedAt !== undefined) this.release(contact, sample, durationMs);
    else if (durationMs >= this.longPressMs) {
      device.record({ kind: "longPress", ...contact.touched, durationMs, handled: usable !== undefined });
      // A view with no use for a long press takes it as a click.
      if (usable?.view.onLongClick) usable.view.onLongClick();
      else if (usable) this.click(usable, contact, sample);
    } else {
      device.record({ kind: "tap", ...contact.touched, via, handled: usable !== undefined });
      if (usable) this.click(usable, contact, sample);
      else if (contact.window?.kind === "dialog" && !contains(contact.window.root.shown, sample.x, sample.y)) {
        contact.window.activity?.closeDialog();
      } else if (!contains(contact.window?.root.shown, sample.x, sample.y)) contact.window?.onTouchOutside?.();
    }
    device.display.changed();
    if (via === "touch") device.faults.afterTouch();
  }

  private click({ view, box }: Placed, contact: Contact, end: Sample): void {
    const previous = this.lastTap;
    const gap = previous && previous.id === view.id ? contact.start.time - previous.time : 0;
    this.lastTap = { id: view.id, time: end.time };
    if (view.field) {
      view.field.moveTo(Math.round((end.x - box.left - TEXT_PADDING) / CHARACTER_WIDTH));
      contact.window?.activity?.focus(view.field);
      this.device.display.keyboard.fieldTapped();
    } else if (view.onDoubleClick && gap >= DOUBLE_TAP_MS.min && gap <= DOUBLE_TAP_MS.max) {
      this.lastTap = undefined;
      view.onDoubleClick();
    } else {
      view.onClick?.({ x: (end.x - box.left) / (box.right - box.left), y: (end.y - box.top) / (box.bottom - box.top) });
    }
  }

  /** A view that cannot zoom follows only the first finger, and clicks if that lifts inside it. */
  private pinch(contact: Contact, end: Sample, control: Placed | undefined): void {
    const spanOf = ({ x, y, second = { x, y } }: Sample): number => Math.hypot(x - second.x, y - second.y);
    const scale = spanOf(end) / spanOf(contact.samples.find(({ second }) => second) ?? end);
    const onPinch = contact.path.find(({ view }) => view.onPinch)?.view.onPinch;
    this.device.record({ kind: "pinch", ...contact.touched, scale });
    if (onPinch) onPinch(scale);
    else if (control && contains(control.shown, end.x, end.y)) this.click(control, contact, end);
  }

  private dragged(contact: Contact): View | undefined {
    const view = contact.path.find(({ view }) => view.onDrop)?.view;
    const heldMs = (contact.movedAt ?? 0) - contact.start.time;
    return heldMs >= (view?.holdMs ?? this.longPressMs) ? view : undefined;
  }

  private release(contact: Contact, end: Sample, durationMs: number): void {
    const to = { toX: end.x, toY: end.y };
    const dragged = this.dragged(contact);
    if (dragged && contact.window) {
      const droppedOn = pathAt(contact.window.root, end.x, end.y).find(({ view }) => view.id)?.view.id;
      this.device.record({ kind: "drag", ...contact.touched, ...to, droppedOn });
      dragged.onDrop?.(droppedOn);
      return;
    }
    const from = contact.samples.find((sample) => end.time - sample.time <= VELOCITY_HORIZON_MS) ?? end;
    const seconds = Math.max(1, end.time - from.time) / 1000;
    const [sideways, upward] = [(from.x - end.x) / seconds, (from.y - end.y) / seconds];
    const scroller = contact.path.find(({ view }) => view.scroller)?.view.scroller;
    const flung = scroller !== undefined && Math.abs(upward) >= MIN_FLING_VELOCITY;
    this.device.record({ kind: "swipe", ...contact.touched, ...to, durationMs, flung });
    scroller?.release(flung ? upward : 0);
    for (const { view } of contact.path) view.onLift?.();
    const pager = contact.path.find(({ view }) => view.onPage);
    const across = contact.start.x - end.x;
    if (!pager || Math.abs(across) <= Math.abs(contact.start.y - end.y)) return;
    const isFar = Math.abs(across) - PAGER.slop >= (pager.box.right - pager.box.left) * PAGER.share;
    if (isFar || Math.abs(sideways) > PAGER.velocity) pager.view.onPage?.(Math.sign(across));
  }
}

import type { Device } from "../device.ts";
import type { Activity } from "../system/activity.ts";
import type { WindowKind } from "../trace.ts";
import { alertDialog, type Dialog, keyguardView, navigationBar, statusBar } from "./chrome.ts";
import type { Field } from "./field.ts";
import { Keyboard } from "./keyboard.ts";
import { FRAME_MS, Motion } from "./motion.ts";
import { type Box, flatten, type Placed, place, textOf, type View } from "./view.ts";
import { column } from "./widgets.ts";

export const PHYSICAL = { width: 1080, height: 2400, density: 420 };
export const SYSTEM_UI = "com.android.systemui";
export const SLIDE_MS = 300;
const SLIDE_DISTANCE = 400;

export interface Window {
  kind: WindowKind;
  packageName: string;
  title: string;
  root: Placed;
  /** What accessibility has in place of `root`, while its list of windows is stale. */
  listed?: Placed | undefined;
  /** Hides the windows behind it from touch and from accessibility. */
  modal: boolean;
  activity?: Activity | undefined;
  /** The window manager's type and frame, where they do not follow from `kind` and `root`. */
  type?: "PHONE" | "APPLICATION_OVERLAY";
  frame?: Box;
  onTouchOutside?(): void;
}

/** The display at one moment. */
export interface Frame {
  width: number;
  height: number;
  rotation: number;
  /** Topmost first. */
  windows: Window[];
  active: Window | undefined;
  focused: Field | undefined;
  labels: string[];
  /** Renderings of this frame, kept for the next reader. */
  cache: Map<string, unknown>;
}

export class Display {
  rotation = 0;
  awake = true;
  locked = false;
  systemDialog: (Dialog & { windowTitle: string }) | undefined;
  readonly keyboard: Keyboard;
  private slide = new Motion(1);
  private version = 0;
  private framesDrawn = 0;
  private changedAt = 0;
  private movingUntil = 0;
  private frozenUntil = 0;
  private current: { key: string; frame: Frame } | undefined;

  constructor(private readonly device: Device) {
    this.keyboard = new Keyboard(device);
  }

  get size(): { width: number; height: number } {
    return this.rotation % 2 ? { width: PHYSICAL.height, height: PHYSICAL.width } : PHYSICAL;
  }

  /** The area between the system bars. */
  get content(): Box {
    const { width, height } = this.size;
    return this.rotation % 2
      ? { left: 0, top: 63, right: width, bottom: height - 63 }
      : { left: 0, top: 128, right: width, bottom: height - 126 };
  }

  get frozen(): boolean {
    return performance.now() < this.frozenUntil;
  }

  changed(): void {
    this.version++;
    this.framesDrawn++;
    this.changedAt = performance.now();
  }

  animate(ms: number): Motion {
    const duration = this.device.timing.varied(ms);
    const motion = new Motion(duration);
    this.keepDrawing(duration);
    return motion;
  }

  keepDrawing(duration: number): void {
    const now = performance.now();
    this.framesDrawn += Math.max(0, now + duration - Math.max(now, this.movingUntil)) / FRAME_MS;
    this.movingUntil = Math.max(this.movingUntil, now + duration);
    this.changed();
  }

  /** Starts the slide of whatever has just come to the front. */
  transition(): void {
    this.slide = this.animate(SLIDE_MS);
  }

  /** UiAutomation's wait for window transitions. */
  async waitForSlide(signal: AbortSignal): Promise<void> {
    while (this.slide.running) await this.device.timing.sleep(FRAME_MS, signal);
  }

  /** Keeps showing the present frame, whatever the app does meanwhile. */
  freeze(ms: number): void {
    this.frame();
    this.frozenUntil = performance.now() + this.device.timing.varied(ms);
  }

  showKeyboard(shown: boolean): void {
    this.keyboard.request(shown);
    this.changed();
  }

  /** The system's own windows do not wait for an app that is slow to draw. */
  systemChanged(): void {
    this.frozenUntil = Math.min(this.frozenUntil, performance.now());
    this.changed();
  }

  /** How long ago the last accessibility event was; negative while more are sure to come. */
  quietMs(): number {
    const now = performance.now();
    if (this.device.activities.shown?.screen.ticker?.()?.announced) return 0;
    return now - Math.max(this.changedAt, this.movingUntil, this.frozen ? 0 : this.frozenUntil);
  }

  /** Android's `waitForIdle`: true once no event has come for `quietMs`, false when `limitMs` runs out. */
  async waitForIdle(quietMs: number, limitMs: number, signal: AbortSignal): Promise<boolean> {
    const start = performance.now();
    for (;;) {
      const waited = performance.now() - start;
      const missing = quietMs - Math.min(waited, this.quietMs());
      if (missing <= 0) return true;
      if (waited >= limitMs) return false;
      await this.device.timing.sleep(Math.min(missing, limitMs - waited), signal);
    }
  }

  /** The count that `dumpsys gfxinfo` reports. */
  framesRendered(): number {
    const now = performance.now();
    const ticker = this.device.activities.shown?.screen.ticker?.();
    return Math.floor(
      this.framesDrawn - Math.max(0, this.movingUntil - now) / FRAME_MS + (ticker ? now / ticker.periodMs : 0),
    );
  }

  frame(): Frame {
    if (this.current && this.frozen) return this.current.frame;
    const now = performance.now();
    const period = now < this.movingUntil ? FRAME_MS : this.device.activities.shown?.screen.ticker?.()?.periodMs;
    const key = `${this.version} ${period} ${period && Math.floor(now / period)}`;
    if (this.current?.key !== key) this.current = { key, frame: this.compose() };
    return this.current.frame;
  }

  get inTransition(): boolean {
    return this.slide.running;
  }

  /** The frame with a sliding window at the place where it will stop, which is the place that Android reports. */
  restingFrame(): Frame {
    const frame = this.frame();
    if (!this.inTransition || this.frozen) return frame;
    if (!frame.cache.has("resting")) frame.cache.set("resting", this.compose(0));
    return frame.cache.get("resting") as Frame;
  }

  private compose(distance = this.slide.remaining(SLIDE_DISTANCE)): Frame {
    const sliding = distance > 0;
    const shift = this.device.faults.has("unseen-slide") ? 0 : distance;
    const { width, height } = this.size;
    const screen: Box = { left: 0, top: 0, right: width, bottom: height };
    const windows: Window[] = [];
    const rootOf = (packageName: string, view: View, box: Box, moving = false): Placed => {
      const decor: View = { className: "android.widget.FrameLayout", children: [{ ...view, height: "fill" }] };
      return place(decor, box, { packageName, clip: screen, moving });
    };
    const add = (window: Omit<Window, "root">, view: View, box: Box, moving = false): void => {
      windows.push({ ...window, root: rootOf(window.packageName, view, box, moving) });
    };
    const system = { kind: "system", packageName: SYSTEM_UI, modal: false } as const;
    const activity = this.device.activities.shown;
    if (this.awake) {
      add({ ...system, title: "NavigationBar0" }, navigationBar(this.device), { ...screen, top: this.content.bottom });
      add({ ...system, title: "StatusBar" }, statusBar(), { ...screen, bottom: this.content.top });
      if (this.locked) add({ ...system, title: "NotificationShade", modal: true }, keyguardView(), screen);
    }
    if (this.awake && !this.locked) {
      if (this.systemDialog) {
        const window = { ...system, packageName: "android", title: this.systemDialog.windowTitle, modal: true };
        add(window, alertDialog(this.systemDialog), this.dialogBox(0));
      }
      this.device.systemWindows.compose(add, screen, this.dialogBox(0));
      const { keyboardPackage } = this.device.input;
      windows.push(...this.keyboard.windows((view, box, moving) => rootOf(keyboardPackage, view, box, moving)));
      if (activity) {
        const { dialog, app, className } = activity;
        const own = { packageName: app.packageName, title: `${app.packageName}/${className}`, modal: true, activity };
        if (dialog) add({ ...own, kind: "dialog" }, alertDialog(dialog), this.dialogBox(shift), sliding);
        if (activity.popup) {
          // A PopupWindow as it is by default: it takes touches, but no focus, so it is not the active window.
          const popup = { ...own, kind: "popup", title: "PopupWindow:5f3a9c1", modal: false } as const;
          const { right, top } = this.content;
          add(popup, activity.popup, { left: right - 400, top, right, bottom: top + 120 });
        }
        const stands = dialog || activity.returnedFromDialog;
        const left = stands ? 0 : shift;
        const { floats } = activity.screen;
        add(
          { ...own, kind: "app" },
          floats ? column(activity.screen.views()) : this.decorate(activity),
          floats ? this.dialogBox(left) : { ...screen, left, right: left + width },
          sliding && !stands,
        );
      }
    }
    const active = windows.find((window) => window.modal);
    const views = active ? flatten(active.root).filter((placed) => placed.shown) : [];
    const labels = views.flatMap(({ view }) =>
      [view.id, textOf(view), view.description].filter((text) => text !== undefined),
    );
    return {
      width,
      height,
      rotation: this.rotation,
      windows,
      active,
      focused: this.keyboard.tutorial ?? activity?.focused,
      labels,
      cache: new Map(),
    };
  }

  private decorate(activity: Activity): View {
    const { top, bottom } = this.content;
    const content = column(activity.screen.views(), { height: "fill" });
    return column(
      [
        {
          className: "android.widget.FrameLayout",
          id: "android:id/content",
          float: { top },
          height: bottom - top,
          children: [content],
        },
      ],
      { id: activity.screen.frame?.() === "appcompat" ? "action_bar_root" : undefined },
    );
  }

  private dialogBox(shift: number): Box {
    const { width, height } = this.size;
    const [left, top] = [width / 2 - 460, height / 2 - 220 + shift];
    return { left, top, right: left + 920, bottom: top + 440 };
  }
}

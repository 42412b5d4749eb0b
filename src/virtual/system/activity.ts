import type { Device } from "../device.ts";
import type { Bug } from "../options.ts";
import type { Extras } from "../trace.ts";
import type { Dialog } from "../ui/chrome.ts";
import { Field, type FieldOptions } from "../ui/field.ts";
import type { Motion } from "../ui/motion.ts";
import { Scroller, STRETCH_MS } from "../ui/scroller.ts";
import type { View } from "../ui/view.ts";
import { button } from "../ui/widgets.ts";
import type { Process } from "./activities.ts";
import type { Resources } from "./configuration.ts";
import type { Package } from "./packages.ts";

/** What an Activity shows and does. Its state lives in the closure that made it. */
export interface Screen {
  views(): NonNullable<View["children"]>;
  /** It has a dialog's theme, and so a dialog's small window. */
  floats?: boolean;
  /** Set while the screen redraws by itself; `announced` redraws raise accessibility events. */
  ticker?(): { periodMs: number; announced: boolean } | undefined;
  /** AppCompat puts a view of its own around an Activity's content. A plain Dialog's window has none. */
  frame?(): "plain" | "appcompat";
  onKey?(keyCode: number): void;
  /** Whether the screen used the Back key, so that the Activity stays. */
  onBack?(): boolean;
  /** Called when a tool reads the tree. */
  onRead?(): void;
}

export interface App {
  packageName: string;
  label: string;
  /** By class name; a leading dot stands for the package. The first is exported, as are those in `filters`. */
  activities: Record<string, (activity: Activity) => Screen>;
  launchable: boolean;
  debuggable?: boolean;
  /** With the fault `launcher-alias`: the alias through which an Activity is started, by its full name. */
  aliases?: Record<string, string>;
  links?: RegExp;
  /** Further exported Activities, each with the intents that it takes without being named. */
  filters?: Record<string, { action: string; type?: RegExp }[]>;
  runtimePermissions?: string[];
}

export interface Intent {
  action?: string | undefined;
  type?: string | undefined;
  url?: string | undefined;
  extras: Extras;
}

export function fullClassName(packageName: string, name: string): string {
  return name.startsWith(".") ? packageName + name : name;
}

export function shortComponent(packageName: string, className: string): string {
  return `${packageName}/${className.startsWith(`${packageName}.`) ? className.slice(packageName.length) : className}`;
}

export function entryOf(app: App): string {
  return fullClassName(app.packageName, Object.keys(app.activities)[0] ?? "");
}

export function aliasOf(app: App, className: string, device: Device): string | undefined {
  return device.faults.has("launcher-alias") ? app.aliases?.[className] : undefined;
}

/** A running Activity, and everything that an app's code may do. */
export class Activity {
  /** Blank until the first frame. */
  screen: Screen = { views: () => [] };
  drawn = false;
  finished = false;
  /** Its process was killed before it could start. */
  lost = false;
  /** Resolves at the first frame, or when the Activity goes without one. */
  readonly launchEnd: PromiseWithResolvers<void> = Promise.withResolvers();
  dialog: Dialog | undefined;
  /** The content of a popup that takes no focus. */
  popup: View | undefined;
  returnedFromDialog = false;
  focused: Field | undefined;
  readonly fields: Field[] = [];
  onResult: ((result: string | undefined) => void) | undefined;
  readonly app: App;
  resources: Resources;
  /** What `onSaveInstanceState` would keep. All else of a screen is lost when the Activity is made anew. */
  readonly saved = new Map<string, string>();

  constructor(
    readonly device: Device,
    readonly installed: Package,
    readonly className: string,
    readonly intent: Intent,
    readonly process: Process,
    readonly task: number,
    readonly hash: number,
  ) {
    this.app = installed.app as App;
    this.resources = device.configuration.of(this.app.packageName);
  }

  create(): void {
    const { packageName, activities } = this.app;
    const create = Object.entries(activities).find(
      ([name]) => fullClassName(packageName, name) === this.className,
    )?.[1];
    this.screen = create?.(this) ?? this.screen;
  }

  /** After a change of configuration. A text field with an id keeps its text by itself. */
  recreate(): void {
    const texts = new Map(this.fields.splice(0).map(({ id, value }) => [id, value]));
    this.dialog = this.popup = this.focused = undefined;
    this.create();
    for (const field of this.fields) field.value = texts.get(field.id) ?? field.value;
  }

  get component(): string {
    return shortComponent(this.app.packageName, this.className);
  }

  /** The component that its intent names: an alias, or else its own. */
  get startedAs(): string {
    return shortComponent(this.app.packageName, aliasOf(this.app, this.className, this.device) ?? this.className);
  }

  extra(name: string): string | undefined {
    return this.intent.extras[name]?.value;
  }

  bug(name: Bug): boolean {
    return this.device.shows(name);
  }

  log(tag: string, message: string, level = "I"): void {
    this.device.log.write(this.process, level, tag, message);
  }

  /** A toast is in no tree. Only a tool that listens for accessibility events hears of it. */
  toast(text: string): void {
    const { packageName } = this.app;
    const { driver } = this.device;
    this.device.record({ kind: "toast", packageName, text });
    driver?.say({ event: "toast", at: driver.uptime, package: packageName, text });
  }

  /** Runs later on the app's main thread, unless the Activity is gone or the app hangs by then. */
  after(ms: number, action: () => void): void {
    this.afterExactly(this.device.timing.varied(ms), action);
  }

  /** As `after`, for a time that is the same on every profile and seed. */
  afterExactly(ms: number, action: () => void): void {
    this.device.timing.after(ms, () => {
      if (this.finished || this.process.hang) return;
      action();
      this.device.display.changed();
    });
  }

  animate(ms: number): Motion {
    return this.device.display.animate(ms);
  }

  field(id: string, options: FieldOptions = {}): Field {
    const field = new Field(id, options);
    this.fields.push(field);
    return field;
  }

  scroller(): Scroller {
    const { api, timing } = this.device;
    return new Scroller((ms) => this.animate(ms), api >= 31 ? timing.paced(STRETCH_MS) : 0);
  }

  focus(field: Field | undefined): void {
    this.focused = field;
    this.device.display.showKeyboard(field !== undefined);
  }

  open(name: string, extras: Record<string, string> = {}): void {
    const start = (): void => void this.openIn(this.app.packageName, fullClassName(this.app.packageName, name), extras);
    if (this.device.faults.has("slow-nav")) this.after(2500, start);
    else start();
  }

  /** Opens another app's entry Activity on this task. */
  openForResult(app: App, onResult: Activity["onResult"], extras: Record<string, string> = {}): void {
    this.openIn(app.packageName, entryOf(app), extras).onResult = onResult;
  }

  openIn(packageName: string, className: string, extras: Record<string, string>): Activity {
    const typed: Extras = Object.fromEntries(
      Object.entries(extras).map(([name, value]) => [name, { type: "string", value }]),
    );
    return this.device.activities.push(
      packageName,
      className,
      { extras: typed },
      this.task,
      this.device.timing.varied(30),
    );
  }

  finish(result?: string): void {
    this.device.activities.finish(this);
    this.onResult?.(result);
  }

  confirm(title: string, message: string, [no, yes]: [string, string], onYes: () => void): void {
    const agree = (): void => {
      this.closeDialog();
      onYes();
    };
    this.dialog = {
      title,
      message,
      buttons: [button("android:id/button2", no, () => this.closeDialog()), button("android:id/button1", yes, agree)],
    };
    this.device.display.showKeyboard(false);
    this.device.display.transition();
  }

  closeDialog(): void {
    this.dialog = undefined;
    this.returnedFromDialog = true;
    this.device.display.changed();
  }
}

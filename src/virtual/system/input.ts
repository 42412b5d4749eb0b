import type { Device } from "../device.ts";
import type { Field } from "../ui/field.ts";
import { flatten } from "../ui/view.ts";
import { characterOf, KEY } from "./keycodes.ts";

export const STOCK_KEYBOARD = "com.android.inputmethod.latin/.LatinIME";
export const HEADLESS_KEYBOARD = "com.callstack.agentdevice.imehelper/.TestInputMethodService";

/** Keys and text. */
export class Input {
  constructor(private readonly device: Device) {}

  get method(): string {
    return this.device.settings.get("secure/default_input_method") ?? STOCK_KEYBOARD;
  }

  get keyboardPackage(): string {
    return this.method.replace(/\/.*/, "");
  }

  get headless(): boolean {
    return this.method === HEADLESS_KEYBOARD;
  }

  /** The field that would take a key now. */
  get focused(): Field | undefined {
    const window = this.device.display.frame().active;
    return window?.kind === "app" && !window.activity?.process.hang ? window.activity?.focused : undefined;
  }

  pressKey(keyCode: number): void {
    const { activities, systemWindows } = this.device;
    const systemDialog = systemWindows.dialog?.name;
    this.device.record({
      kind: "key",
      keyCode,
      activity: activities.top.className,
      ...(systemDialog && { systemDialog }),
    });
    this.device.faults.beforeAction();
    this.handleKey(keyCode);
  }

  insert(text: string, via: "keys" | "ime"): void {
    const field = this.focused;
    if (via === "keys") field?.typeBurst(text);
    else field?.insert(text);
    this.device.record({ kind: "text", text, via, field: field?.id, value: field?.value });
    this.device.display.changed();
  }

  fill(field: Field, text: string): void {
    field.replace(text);
    this.device.record({ kind: "text", text, via: "fill", field: field.id, value: field.value });
    this.device.display.changed();
  }

  handleKey(keyCode: number): void {
    const { display, activities } = this.device;
    const activity = display.frame().active?.activity;
    if (keyCode === KEY.WAKEUP) display.awake = true;
    else if (keyCode === KEY.SLEEP) display.awake = false;
    else if (keyCode === KEY.POWER) display.awake = !display.awake;
    else if (keyCode === KEY.HOME) activities.goHome();
    else if (keyCode === KEY.BACK && display.frame().active?.onTouchOutside) this.device.systemWindows.closeDialog();
    else if (activity && !activity.process.hang) {
      if (keyCode !== KEY.BACK) {
        const field = this.focused;
        if (!field || !this.edit(field, keyCode)) activity.screen.onKey?.(keyCode);
      } else if (display.keyboard && !this.headless) display.showKeyboard(false);
      else if (activity.dialog) activity.closeDialog();
      else if (!activity.screen.onBack?.()) activities.top.finish();
    }
    display.changed();
  }

  private edit(field: Field, keyCode: number): boolean {
    const character = characterOf(keyCode);
    if (character) field.insert(character);
    else if (keyCode === KEY.DEL) field.delete("back");
    else if (keyCode === KEY.FORWARD_DEL) field.delete("forward");
    else if (keyCode === KEY.MOVE_END) field.moveTo(field.length);
    else if (keyCode === KEY.MOVE_HOME) field.moveTo(0);
    else if (keyCode === KEY.DPAD_LEFT) field.moveTo(field.cursor - 1);
    else if (keyCode === KEY.DPAD_RIGHT) field.moveTo(field.cursor + 1);
    else if (keyCode === KEY.TAB) this.focusNext(field);
    else if (keyCode !== KEY.ENTER) return false;
    else if (!field.options.onEnter) field.insert("\n");
    else if (!this.device.shows("dead-keys")) field.options.onEnter();
    return true;
  }

  private focusNext(field: Field): void {
    const window = this.device.display.frame().active;
    const fields = window ? flatten(window.root).flatMap(({ view }) => view.field ?? []) : [];
    window?.activity?.focus(fields[(fields.indexOf(field) + 1) % fields.length]);
  }
}

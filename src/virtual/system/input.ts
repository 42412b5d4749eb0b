import type { Device } from "../device.ts";
import type { Field } from "../ui/field.ts";
import { flatten } from "../ui/view.ts";
import { characterOf, KEY } from "./keycodes.ts";

export const STOCK_KEYBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME";
export const HEADLESS_KEYBOARD = "com.callstack.agentdevice.imehelper/.TestInputMethodService";

/** PasswordTransformationMethod shows the last character that was typed for this long. */
const LAST_KEY_MS = 1_500;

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
    if (window?.packageName === this.keyboardPackage) return this.device.display.keyboard.tutorial;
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

  /** Each key goes to the field that has the focus by then. The trace gets one event for each field's share. */
  insert(text: string, via: "keys" | "ime"): void {
    const characters = [...text];
    while (characters.length > 0) {
      const field = this.focused;
      let taken = "";
      while (characters.length > 0 && this.focused === field) {
        const character = characters.shift() as string;
        if (via === "keys") field?.type(character, taken !== "");
        else field?.insert(character);
        taken += character;
      }
      this.device.record({ kind: "text", text: taken, via, field: field?.id, value: field?.value });
      if (via === "keys" && field?.options.password) this.showLastKey(field);
    }
    this.device.display.changed();
  }

  /** ACTION_SET_TEXT. False if the field declines. */
  fill(field: Field, text: string): boolean {
    if (field.options.declinesSetText) return false;
    field.replace(text);
    this.device.record({ kind: "text", text, via: "fill", field: field.id, value: field.value });
    this.device.display.changed();
    return true;
  }

  private showLastKey(field: Field): void {
    const { timing, display } = this.device;
    field.hideLastKey?.();
    const cancel = timing.after(timing.paced(LAST_KEY_MS), () => field.hideLastKey?.());
    field.hideLastKey = () => {
      cancel();
      field.hideLastKey = undefined;
      display.changed();
    };
  }

  handleKey(keyCode: number): void {
    const { display, activities } = this.device;
    const activity = display.frame().active?.activity;
    if (keyCode === KEY.WAKEUP) display.awake = true;
    else if (keyCode === KEY.SLEEP) display.awake = false;
    else if (keyCode === KEY.POWER) display.awake = !display.awake;
    else if (keyCode === KEY.HOME) activities.goHome();
    else if (keyCode === KEY.BACK && display.frame().active?.onTouchOutside) this.device.systemWindows.closeDialog();
    else if (keyCode === KEY.BACK && this.keyboardTakesBack()) display.changed();
    else if (activity && !activity.process.hang) {
      if (keyCode !== KEY.BACK) {
        const field = this.focused;
        if (!field || !this.edit(field, keyCode)) activity.screen.onKey?.(keyCode);
      } else if (activity.dialog) activity.closeDialog();
      else if (!activity.screen.onBack?.()) activities.top.finish();
    }
    display.changed();
  }

  /** The key reaches the keyboard through the window that has focus, so not if that window's app hangs. */
  private keyboardTakesBack(): boolean {
    const { display } = this.device;
    const window = display.frame().active;
    const reaches = window?.activity ? !window.activity.process.hang : window?.packageName === this.keyboardPackage;
    return reaches && display.keyboard.takeBack();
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

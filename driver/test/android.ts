import { fetchAgain, treeOf } from "../../src/virtual/driver/tree.ts";
import { Pipe } from "../../src/virtual/pipe.ts";
import { KEY } from "../../src/virtual/system/keycodes.ts";
import { screenshot } from "../../src/virtual/ui/screenshot.ts";
import { formatBox, reportedChildren } from "../../src/virtual/ui/view.ts";
import { reportedWindows, WINDOW_TYPES } from "../../src/virtual/ui/xml.ts";

export const [DOWN, UP, MOVE, CANCEL] = [0, 1, 2, 3];
const UNTIL_HANDLED = 2;
const CTRL = 4096;
/** As in the stand-in for KeyCharacterMap. */
const FIRST_CHARACTER_KEY = 1000;
const GIVES_UP_MS = 5_000;

/**
 * What Android's services would answer, from a virtual device. The stand-ins call these methods by name. An answer with
 * `skipMs` moves the driver's clock on, so that Android's long time-outs need not be waited for.
 */
export class Android {
  /** The lines of JSON that `nextEvent` hands out. */
  readonly events = new Pipe();
  /** The action of each touch event, as it was injected. */
  readonly motions: number[] = [];
  private readonly trees = [];
  private picture;

  constructor(
    private readonly device,
    private readonly signal: AbortSignal,
  ) {}

  connect() {
    const { device } = this;
    if (device.faults.has("driver-broken")) return { removed: "android.app.UiAutomation.connect" };
    if (device.automation) return { thrown: "UiAutomationService android.os.BinderProxy@1 already registered!" };
    device.automation = "driver";
    this.signal.addEventListener("abort", () => device.releaseAutomation("driver"));
    return {};
  }

  display() {
    const { size, rotation, locked } = this.device.display;
    return { ...size, rotation, locked };
  }

  topTask() {
    const { stack, top } = this.device.activities;
    const target = `${top.app.packageName}/${top.className}`;
    return { startedAs: top.startedAs, target, size: stack.filter(({ task }) => task === top.task).length };
  }

  /** Android leaves out a process that does not respond. */
  processes() {
    const running = [...this.device.activities.processes.values()].filter(({ hang }) => !hang);
    return { running: running.map(({ name, pid }) => ({ name, pid })) };
  }

  pidof(name) {
    return { pid: this.device.activities.processes.get(name)?.pid };
  }

  screen() {
    const frame = this.device.display.restingFrame();
    const hung = Boolean(frame.active?.activity?.process.hang);
    const readable = !hung && this.device.readScreen("driver") !== undefined;
    const nodes = this.nodesNow(frame);
    const byPlace = new Map(nodes.map((node, at) => [node.placed, at]));
    const nested = (placed) => ({
      ...this.describe(nodes, byPlace.get(placed)),
      children: reportedChildren(placed).map(({ child }) => nested(child)),
    });
    const windows = reportedWindows(frame).map((window) => {
      const active = window === frame.active;
      return {
        id: nodes[byPlace.get(window.root)].inWindow,
        type: WINDOW_TYPES[window.kind],
        bounds: formatBox(window.root.shown ?? window.root.box),
        active,
        hung: active && hung,
        root: active && !readable ? undefined : nested(window.root),
      };
    });
    return { windows };
  }

  fetchFromHungApp() {
    return { skipMs: GIVES_UP_MS };
  }

  refresh([tree, at]) {
    const now = this.nodesNow();
    const found = fetchAgain(this.trees[tree][at], this.trees[tree], now);
    return { node: found && !found.window.activity?.process.hang && this.describe(now, now.indexOf(found)) };
  }

  focus() {
    const [nodes, { focused }] = [this.nodesNow(), this.device.input];
    const at = nodes.findIndex(({ placed }) => focused && placed.view.field === focused);
    return { node: at >= 0 && this.describe(nodes, at) };
  }

  setText([tree, at], text) {
    return { done: this.device.input.fill(this.trees[tree][at].placed.view.field, text) };
  }

  async waitForTransitions() {
    while (this.device.display.inTransition) await this.device.timing.sleep(4, this.signal);
    return {};
  }

  motion(mode, action, time, x, y, secondX, secondY) {
    const { touchscreen, display } = this.device;
    return this.inject(mode, () => {
      this.motions.push(action);
      const lost = action === DOWN && display.inTransition;
      const method = { [DOWN]: "down", [UP]: "up" }[action] ?? "move";
      const second = secondX < 0 ? undefined : { x: secondX, y: secondY };
      if (action !== CANCEL && !lost) touchscreen[method]({ x, y, time, second });
    });
  }

  key(mode, action, code, meta) {
    const { input, display } = this.device;
    return this.inject(action === DOWN ? 0 : mode, () => {
      if (action !== DOWN) return;
      const character = code > FIRST_CHARACTER_KEY ? String.fromCharCode(code - FIRST_CHARACTER_KEY) : undefined;
      const named = { "\n": KEY.ENTER, "\t": KEY.TAB }[character];
      if (meta === CTRL && code === KEY.A && input.focused) input.focused.allSelected = true;
      else if (character && !named) input.insert(character, "keys");
      else input.pressKey(named ?? code);
      display.changed();
    });
  }

  screenshot() {
    this.picture = this.device.display.frame();
    this.device.record({ kind: "screenshot" });
    return { width: this.picture.width, height: this.picture.height };
  }

  encode(width, height, format) {
    return { data: screenshot(this.picture, { width, height }, format.toLowerCase()).toString("base64") };
  }

  async nextEvent() {
    return JSON.parse(await this.events.line(this.signal));
  }

  private async inject(mode, deliver) {
    const { faults, activities } = this.device;
    if (faults.has("vendor-restricted"))
      return { denied: "Injecting input events requires the INJECT_EVENTS permission" };
    deliver();
    if (mode !== UNTIL_HANDLED) return { delivered: true };
    const hung = activities.shown?.process.hang;
    await activities.inputHandled();
    return hung ? { delivered: false, skipMs: GIVES_UP_MS } : { delivered: true };
  }

  private nodesNow(frame = this.device.display.restingFrame()) {
    const { nodes } = treeOf(frame);
    if (this.trees.at(-1) !== nodes) this.trees.push(nodes);
    return nodes;
  }

  private describe(nodes, at) {
    return { ...nodes[at].attributes, handle: [this.trees.lastIndexOf(nodes), at] };
  }
}

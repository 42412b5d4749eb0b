// Makes the shop slow to react, within what a client with default settings must bear.
import { SHOP } from "../support/virtual.ts";
import { randomOf } from "./random.ts";
import { follow, INPUT, KEY, screenshot } from "./script.ts";
import { scriptOf } from "./steps.ts";

const MAX_PAUSE_MS = 800;
const SPINNER = { className: "android.widget.ProgressBar", id: "busy", float: { left: -100, top: 0 }, height: 40 };

/** The `late-redraw` fault is a pause too, and a seed could stretch it to 1,050 ms. */
export function limitLateRedraw({ display }) {
  const freeze = display.freeze.bind(display);
  display.freeze = (ms) => {
    freeze(ms);
    display.frozenUntil = Math.min(display.frozenUntil, performance.now() + MAX_PAUSE_MS);
  };
}

/** The shop waits before it handles a click or a key. Where the script allows, it then shows a spinner and waits again. */
export function addPauses({ seed, steps }, device) {
  const { touchscreen, input, activities, display } = device;
  const random = randomOf(-seed);
  const script = scriptOf(steps).filter((entry) => entry !== screenshot);
  const drawPause = () => random.pick([0, random.below(MAX_PAUSE_MS), random.below(MAX_PAUSE_MS), MAX_PAUSE_MS]);

  function react(handle) {
    const activity = activities.top;
    const events = device.events(...INPUT).filter(({ id }) => id !== "aerr_wait");
    const { done, stray } = follow(script, events);
    const pause =
      stray || display.systemDialog || activity.app.packageName !== SHOP ? undefined : script[done - 1]?.pause;
    if (pause !== "before" && pause !== "midway") return handle();
    const [beforeMs, midwayMs] = [drawPause(), pause === "midway" ? drawPause() : 0];
    device.record({ kind: "pause", beforeMs, midwayMs });
    const { screen } = activity;
    const { views } = screen;
    if (midwayMs > 0)
      activity.afterExactly(beforeMs, () => Object.assign(screen, { views: () => [...views(), SPINNER] }));
    activity.afterExactly(beforeMs + midwayMs, () => {
      screen.views = views;
      handle();
    });
  }

  // Android itself gives a field the focus, tells a double tap, goes Home and closes the keyboard: the app cannot delay those.
  const click = touchscreen.click.bind(touchscreen);
  touchscreen.click = (target, ...rest) =>
    target.view.field || target.view.onDoubleClick ? click(target, ...rest) : react(() => click(target, ...rest));
  const handleKey = input.handleKey.bind(input);
  input.handleKey = (keyCode) =>
    keyCode === KEY.home || (keyCode === KEY.back && display.keyboard.up)
      ? handleKey(keyCode)
      : react(() => handleKey(keyCode));
}

// The usual way to drive `uiautomator dump`: one adb process a command, a dump to find the target, dumps until two
// agree, and a dump to assert.
import { locate } from "../../src/screen/locate.ts";
import { parseTree } from "../../src/screen/parse-tree.ts";
import { screenOf } from "../../src/screen/screen.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";
import { expectations } from "./race-journeys.ts";

const PAUSE_MS = 200;
const TRIES = 25;

async function poll(what, look) {
  for (let tries = 0; tries < TRIES; tries++) {
    const found = await look();
    if (found) return found;
    await Bun.sleep(PAUSE_MS);
  }
  throw new Error(`It gave up on ${JSON.stringify(what)}.`);
}

export async function startPlainLoop(deviceOptions) {
  const virtual = await startTestDevice(deviceOptions);
  // TapHound does this by itself. Without it, Gboard covers the app with a tutorial.
  virtual.device.putSetting("secure/stylus_handwriting_enabled", "0");
  const { shell } = virtual;
  const dump = async () => (await virtual.adb("exec-out", "uiautomator", "dump", "/dev/tty")).stdout;
  const element = (locator) =>
    poll(locator, async () => {
      const screen = screenOf(parseTree(await dump()), SHOP);
      return screen && locate(screen, locator).node;
    });
  const activity = (name) =>
    poll(name, async () =>
      new RegExp(`ResumedActivity.*${name.slice(SHOP.length)}`).test(await shell("dumpsys activity activities")),
    );

  async function act(step) {
    if (step.action === "back") await shell("input keyevent BACK");
    if (step.action === "inputText") await shell(`input text ${step.text}`);
    if (step.action !== "click") return;
    const { left, top, right, bottom } = (await element(step.locator)).bounds;
    await shell(`input tap ${(left + right) >> 1} ${(top + bottom) >> 1}`);
  }

  async function settle() {
    let latest;
    await poll("a screen at rest", async () => {
      const previous = latest;
      latest = await dump();
      return latest === previous;
    });
  }

  async function replay({ steps }) {
    await shell(`am force-stop ${SHOP}`);
    await shell(`am start -W -n ${SHOP}/.SplashActivity`);
    for (const step of steps) {
      await activity(step.activity.before);
      await act(step);
      await settle();
      await activity(step.activity.after);
      // A step that also expects a log line is proved by that alone, which saves it a dump.
      const lines = expectations(step, "logcat");
      for (const { pattern } of lines) await poll(pattern, async () => (await shell("logcat -d")).includes(pattern));
      if (lines.length === 0) for (const { locator } of expectations(step, "element")) await element(locator);
    }
  }

  return { virtual, replay, [Symbol.asyncDispose]: virtual.close };
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answerOf, startTaphound, tempFolder } from "./cli.ts";
import { SHOP, startTestDevice } from "./virtual.ts";

/** The two that `auto` may take. */
export const ADB_BACKENDS = ["driver", "system-uiautomator"];
/** For what each backend does in its own way. */
export const EVERY_ADB_BACKEND = [...ADB_BACKENDS, "resident"];

/** Only a failure waits this long, and it is ample for a busy machine. */
export const PATIENCE_MS = 4_000;

export const activity = (name) => `${SHOP}.${name}Activity`;
export const id = (resourceId) => ({ resourceId });
export const sees = (locator, more = {}) => ({ type: "element", locator, timeoutMs: PATIENCE_MS, ...more });
export const says = (resourceId, text) => sees(id(resourceId), { text });
export const logs = (tag, pattern, more = {}) => ({ type: "logcat", tag, pattern, timeoutMs: PATIENCE_MS, ...more });
export const click = (locator, expect = undefined) => ({ action: "click", locator, expect });
export const type = (resourceId, text, expect = undefined) => ({
  action: "inputText",
  locator: id(resourceId),
  text,
  expect,
});
export const wait = (expect = undefined) => ({ action: "wait", expect });

/** Opens one of the shop's screens from Home. */
export const open = (name) => ({
  action: "click",
  locator: id(`open_${name.toLowerCase()}`),
  activity: { before: activity("Home"), after: activity(name) },
});

export const ADD_TO_CART = [
  open("Search"),
  type("search_field", "shoes"),
  click(id("search_submit"), logs("ShopSearch", "results loaded query=shoes count=8")),
  click({ text: "Blue shoes" }, sees(id("add_to_cart"))),
  click(id("add_to_cart"), says("in_cart", "In cart: 1")),
];

/** A virtual device and a project for the shop, on which `verify` runs through the real command line. */
export async function shopRig({ backend = "driver", config = {}, ...deviceOptions } = {}) {
  const virtual = await startTestDevice({ profile: "instant", ...deviceOptions });
  const project = tempFolder({
    ".taphound/config.json": {
      version: 1,
      run: { packageName: SHOP, activity: ".SplashActivity" },
      idle: { timeoutMs: PATIENCE_MS },
      ...config,
      ui: { backend, appiumUrl: virtual.appium?.url, ...config.ui },
    },
  });
  let journeys = 0;

  /** `journey` is a list of steps, or the fields of a Journey. */
  function start(journey, { args = [], env = {}, json = true } = {}) {
    const fields = Array.isArray(journey) ? { steps: journey } : journey;
    const path = project.write(`journey-${++journeys}.json`, { version: 1, name: "test", ...fields });
    const words = ["verify", "--journey", path, ...args, ...(json ? ["--json"] : [])];
    return startTaphound(words, { cwd: project.path, env: { ...virtual.env, ...env } });
  }

  async function verify(journey, options = {}) {
    const finished = await start(journey, options).done;
    const answer = answerOf(finished);
    const failure = answer.report?.primaryFailure ?? answer.failure;
    const file = (name) => readFileSync(join(answer.report.artifacts.directory, name));
    // One value to compare, which says why when it is wrong.
    const verdict = failure ? `${answer.exitCode} ${failure.code}: ${failure.message}` : "passed";
    return { ...answer, failure, verdict, file, output: finished.stdout + finished.stderr };
  }

  return {
    virtual,
    device: virtual.device,
    project,
    start,
    verify,
    tapped: () => virtual.device.events("tap").map((tap) => tap.id ?? tap.label),
    async [Symbol.asyncDispose]() {
      await virtual.close();
      project[Symbol.dispose]();
    },
  };
}

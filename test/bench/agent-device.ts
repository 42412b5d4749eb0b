// The peer: the real agent-device CLI, on a virtual device and with a state folder of its own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";
import { timed, Unavailable } from "./measure.ts";
import { expectations } from "./race-journeys.ts";

const PACKAGE = join(ROOT, "node_modules/agent-device");
const COMPOSE_TAGS = ["add_to_cart", "view_cart"];
const WAIT_MS = 15_000;

/** Its test keyboard serves text outside ASCII, which no Journey here types, and setting that up takes time. */
export const OPEN = ["open", SHOP, "--no-test-ime"];

export const PEER = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));

export function peerCommand() {
  const node = Bun.which(process.env.BENCH_NODE ?? "node");
  const version = node && Bun.spawnSync([node, "--version"]).stdout.toString().trim();
  if (!version || !Bun.semver.satisfies(version, PEER.engines.node)) {
    const found = version ? `${node} is ${version}` : "none was found";
    throw new Unavailable(`agent-device needs Node ${PEER.engines.node}, and ${found}. Set BENCH_NODE to its path.`);
  }
  if (!Bun.which("adb")) throw new Unavailable("agent-device needs adb on PATH.");
  return [node, join(PACKAGE, PEER.bin["agent-device"])];
}

export function selectorOf({ resourceId, text, contentDescription }) {
  if (resourceId) return `id="${COMPOSE_TAGS.includes(resourceId) ? "" : `${SHOP}:id/`}${resourceId}"`;
  return text ? `text="${text}"` : `label="${contentDescription}"`;
}

/** A step as batch commands. agent-device cannot assert an Activity, so it is excused that. */
function commandsOf(step) {
  const selector = step.locator && selectorOf(step.locator);
  const target = { kind: "selector", selector };
  const actions = {
    wait: [],
    click: [["press", { target }]],
    inputText: [selector ? ["fill", { target, text: step.text }] : ["type", { text: step.text }]],
    // It keeps its own pace: with the step's shorter swipe, it flings the list past the row.
    scrollTo: [["scroll", { direction: "down", amount: step.distancePercent, until: selector }]],
    back: [["back", {}]],
  }[step.action];
  // A scroll has already seen its target.
  const awaited = step.action === "scrollTo" ? [] : expectations(step, "element");
  return [...actions, ...awaited.map(({ locator }) => ["wait", { selector: selectorOf(locator), timeoutMs: WAIT_MS }])];
}

const logPatterns = (steps) => steps.flatMap((step) => expectations(step, "logcat")).map(({ pattern }) => pattern);

export async function startPeer(deviceOptions, { measure = timed } = {}) {
  const command = peerCommand();
  const virtual = await startTestDevice(deviceOptions);
  // TapHound does this by itself. Without it, Gboard covers the app with a tutorial.
  virtual.device.putSetting("secure/stylus_handwriting_enabled", "0");
  const state = join(virtual.home, "agent-device");
  const env = {
    ...Object.fromEntries(Object.entries(virtual.env).filter(([name]) => !name.startsWith("AGENT_DEVICE_"))),
    HOME: virtual.home,
    AGENT_DEVICE_NO_UPDATE_NOTIFIER: "1",
    AGENT_DEVICE_PLATFORM: "android",
    AGENT_DEVICE_STATE_DIR: state,
    AGENT_DEVICE_ANDROID_DEVICE_ALLOWLIST: virtual.device.serial,
  };
  const options = { cwd: virtual.home, env };
  const run = (...words) => measure([...command, ...words], options);
  const batch = (commands) =>
    run("batch", "--json", "--steps", JSON.stringify(commands.map(([command, input]) => ({ command, input }))));
  const log = () =>
    [...new Bun.Glob("**/app.log").scanSync({ cwd: virtual.home, absolute: true })]
      .map((path) => readFileSync(path, "utf8"))
      .join("");
  const daemonFile = join(state, "daemon.json");
  let logging = false;

  /** One batch where it can be. It cannot wait for a log line, so its log file is searched afterwards. */
  async function replay({ steps }) {
    const patterns = logPatterns(steps);
    const logged = log().length;
    const commands = [["open", { app: SHOP, testIme: false }], ...steps.flatMap(commandsOf)];
    const results = [];
    if (patterns.length > 0 && !logging) {
      // A batch may not start the log stream.
      commands.shift();
      results.push(await run(...OPEN), await run("logs", "start"));
      logging = true;
    }
    results.push(await batch(commands));
    const missing = patterns.find((pattern) => !log().slice(logged).includes(pattern));
    if (missing) throw new Error(`Its log lacks "${missing}".`);
    return results;
  }

  /** A log stream slows each launch, so it runs only for a Journey that needs it. */
  async function prepare({ steps }) {
    if (!logging || logPatterns(steps).length > 0) return;
    await run("logs", "stop");
    logging = false;
  }

  async function stop() {
    logging = false;
    if (!existsSync(daemonFile)) return;
    // There may be no session to close.
    await run("close").catch(() => {});
    await run("daemon", "stop");
  }

  return {
    virtual,
    command,
    options,
    run,
    batch,
    prepare,
    replay,
    stop,
    daemonPid: () => JSON.parse(readFileSync(daemonFile, "utf8")).pid,
    [Symbol.asyncDispose]: () => stop().finally(virtual.close),
  };
}

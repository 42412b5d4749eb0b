// Replays one plan on a virtual device of its own, and records what the device went through.
import { toFailure } from "../../src/platform/failure.ts";
import { verify } from "../../src/replay/run/verify.ts";
import { flatten } from "../../src/virtual/ui/view.ts";
import { tempFolder } from "../support/cli.ts";
import { startTestDevice } from "../support/virtual.ts";
import { ownFaults } from "./faults.ts";
import { filesOf, OWN_FAULTS } from "./plan.ts";

export const RUN_LIMIT_MS = 120_000;
const CLEAN_UP_MS = 5_000;

export async function runPlan(plan) {
  const { seed, api, profile, bug, faults } = plan;
  const known = faults.filter(({ name, delayMs }) => !OWN_FAULTS.includes(name) && !delayMs);
  await using virtual = await startTestDevice({
    seed,
    api,
    profile,
    bugs: bug ? [bug] : [],
    faults: known.map(({ name, touch }) => (touch ? `${name}:${touch}` : name)),
  });
  using project = tempFolder(filesOf(plan));
  const { device } = virtual;
  const observers = [measureMovement(device), ...ownFaults(plan, device)];
  device.onEvent = (event) => {
    for (const observe of observers) observe(event);
    plan.journey.app?.(event, device);
  };
  const found = device.truth();

  const startedAt = Date.now();
  const load = watchLoad();
  const limit = AbortSignal.timeout(RUN_LIMIT_MS);
  const host = { cwd: project.path, env: virtual.env, signal: limit, progress() {} };
  const verdict = await Promise.race([
    verify({ journey: "journey.json" }, host).then(
      ({ exitCode, report }) => ({ exitCode, failure: report.primaryFailure, report }),
      (error) => ({ exitCode: toFailure(error).exitCode, failure: toFailure(error).toJSON() }),
    ),
    // A run that ignores even its interruption.
    new Promise((resolve) => limit.addEventListener("abort", () => setTimeout(resolve, 10_000, { exitCode: 4 }))),
  ]);
  const endedAt = Date.now();
  const [truth, trace] = [device.truth(), [...device.trace]];
  while (leftovers(found, device).length > 0 && Date.now() < endedAt + CLEAN_UP_MS) await Bun.sleep(50);
  return {
    ...verdict,
    startedAt,
    endedAt,
    truth,
    trace,
    leftovers: leftovers(found, device),
    worstDelayMs: load.stop(),
  };
}

function leftovers(found, device) {
  // Nothing can be asked of a device that hangs, and no setting can be put back on one that has gone.
  if (device.hanging) return [];
  const { helperRunning, forwards, settings, openStreams } = device.truth();
  const changed = Object.keys({ ...found.settings, ...settings }).filter(
    (name) => settings[name] !== found.settings[name],
  );
  return [
    helperRunning && "the helper runs",
    forwards.length > 0 && "a forward is open",
    openStreams > 0 && "an adb client is connected",
    device.state === "device" && changed.length > 0 && `${changed.join(" and ")} changed`,
  ].filter(Boolean);
}

/** Adds `movingBy` to input and screenshots: how many pixels their subject was from standing still. */
function measureMovement({ display }) {
  let lastRead;
  const placeOf = (frame, { id, label }) =>
    flatten(frame.active.root).find(
      (placed) => placed.view.id?.endsWith(id) && flatten(placed).some(({ view }) => view.text === label),
    );
  return (event) => {
    if (event.kind === "read") lastRead = display.frame();
    else if (event.kind === "key") event.movingBy = display.keyboard?.remaining(860);
    else if (event.kind === "screenshot") event.movingBy = display.frame().active?.root.box.left;
    else if (event.kind === "tap" && event.moving && lastRead && display.frame().active) {
      const [then, now] = [placeOf(lastRead, event), placeOf(display.frame(), event)];
      // A movement that began after the last read could not be known; it counts if it makes the tap miss.
      if (then?.moving && now) event.movingBy = Math.hypot(then.box.left - now.box.left, then.box.top - now.box.top);
    }
  };
}

/** How late this process's timers ran at worst, to tell a starved run from a faulty one. */
function watchLoad() {
  let [last, worst] = [performance.now(), 0];
  const timer = setInterval(() => {
    worst = Math.max(worst, performance.now() - last - 100);
    last = performance.now();
  }, 100);
  return {
    stop() {
      clearInterval(timer);
      return Math.round(worst);
    },
  };
}

// Replays one plan on a virtual device of its own, and records what the device went through.
import { toFailure } from "../../src/platform/failure.ts";
import { verify } from "../../src/replay/run/verify.ts";
import { resolveSource } from "../../src/workspace/flows/resolve.ts";
import { tempFolder } from "../support/cli.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";
import { OWN_FAULTS, ownFaults } from "./faults.ts";
import { measureMovement } from "./movement.ts";
import { addPauses, limitLateRedraw } from "./pauses.ts";

export const RUN_LIMIT_MS = 240_000;
const CLEAN_UP_MS = 5_000;

export async function runPlan(plan) {
  const { seed, api, profile, phone, bug, faults, backend, project } = plan;
  const known = faults.filter(({ name, delayMs }) => !OWN_FAULTS.includes(name) && !delayMs);
  await using virtual = await startTestDevice({
    seed,
    api,
    profile,
    phone,
    bugs: bug ? [bug] : [],
    faults: known.map(({ name, touch }) => (touch ? `${name}:${touch}` : name)),
  });
  using folder = tempFolder(project.files);
  const { device } = virtual;
  limitLateRedraw(device);
  if (plan.pauses) addPauses(plan, device);
  const observers = [measureMovement(device), ...ownFaults(plan, device)];
  device.onEvent = (event) => {
    for (const observe of observers) observe(event);
    plan.journey.app?.(event, device);
  };
  const found = device.truth();

  const startedAt = Date.now();
  const load = watchLoad();
  const limit = AbortSignal.timeout(RUN_LIMIT_MS);
  const env = { ...virtual.env, ...project.env, ...(backend !== "auto" && { TAPHOUND_BACKEND: backend }) };
  const context = { cwd: folder.path, env, signal: limit, progress() {} };
  const verdict = await Promise.race([
    resolveAndVerify(project, context).then(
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

async function resolveAndVerify({ source, journey, flags }, context) {
  if (source) resolveSource(context.cwd, { source });
  return verify({ journey, package: SHOP, var: flags }, context);
}

function leftovers(found, device) {
  // Nothing can be asked of a device that hangs, and no setting can be put back on one that has gone.
  if (device.hanging) return [];
  const { helperRunning, driverRunning, forwards, settings, openStreams } = device.truth();
  const changed = Object.keys({ ...found.settings, ...settings }).filter(
    (name) => settings[name] !== found.settings[name],
  );
  return [
    helperRunning && "the helper runs",
    driverRunning && "the driver runs",
    forwards.length > 0 && "a forward is open",
    openStreams > 0 && "an adb client is connected",
    device.state === "device" && changed.length > 0 && `${changed.join(" and ")} changed`,
  ].filter(Boolean);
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

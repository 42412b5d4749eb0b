// The faults that the soak brings about itself.
import { crash, logJavaCrash } from "../../src/virtual/system/crashes.ts";
import { SHOP } from "../support/virtual.ts";
import { randomOf } from "./random.ts";

export const OWN_FAULTS = ["stalls", "log-lag", "last-moment-crash", "last-moment-death"];

/** How long a read may stall, and how many reads after a tap or a new screen may. */
const STALL = { ms: 1_500, reads: 4 };
const CRASH_REPORTER_MS = 2_000;
const LOG_LAG_MS = 600;
const TOUCHES = ["tap", "longPress", "swipe", "drag"];

/** Now and then the answer to a read is long on its way, and shows an old screen when it comes. */
function stalls({ timing }, { seed }) {
  const random = randomOf(seed);
  const sleep = timing.sleep.bind(timing);
  let [stallMs, readsLeft] = [0, 0];
  timing.sleep = (ms, signal) => {
    const longer = ms + stallMs;
    stallMs = 0;
    return sleep(longer, signal);
  };
  return ({ kind }) => {
    if (kind === "screen" || kind === "tap") readsLeft = STALL.reads;
    else if (kind === "read" && readsLeft-- > 0 && random.chance(0.2)) stallMs = STALL.ms;
  };
}

function delayLog({ log, timing }) {
  const write = log.write.bind(log);
  log.write = (...line) => void timing.after(LOG_LAG_MS, () => write(...line));
}

/** The last moment is the final screenshot: the last action is done, and the verdict is not yet given. */
function atTheLastMoment(device, harm) {
  let done = false;
  return ({ kind }) => {
    const shop = device.activities.processes.get(SHOP);
    if (kind !== "screenshot" || !shop || done) return;
    done = true;
    harm(shop);
  };
}

/** A background thread crashes, and a crash reporter keeps the process and its screen alive for a while. */
function crashSlowly(device, shop) {
  device.record({ kind: "crash", packageName: SHOP, cause: "java" });
  logJavaCrash(device, shop);
  device.timing.after(CRASH_REPORTER_MS, () => device.activities.kill(SHOP));
}

function afterTouch(device, { name, touch, delayMs }) {
  let touches = 0;
  return ({ kind, via }) => {
    if (TOUCHES.includes(kind) && via !== "fill" && ++touches === touch)
      device.timing.after(delayMs, () => device.inject(name));
  };
}

/** Brings about the faults that the device has no name or no moment for, and returns their observers. */
export function ownFaults(plan, device) {
  const { faults } = plan;
  const has = (name) => faults.some((fault) => fault.name === name);
  if (has("log-lag") || has("last-moment-crash")) delayLog(device);
  return [
    has("stalls") && stalls(device, plan),
    has("last-moment-crash") && atTheLastMoment(device, (shop) => crashSlowly(device, shop)),
    has("last-moment-death") && atTheLastMoment(device, (shop) => crash(device, shop, "silent")),
    ...faults.map((fault) => fault.delayMs && afterTouch(device, fault)),
  ].filter(Boolean);
}

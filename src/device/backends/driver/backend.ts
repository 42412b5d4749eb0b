import { Buffer } from "node:buffer";
import { abortable, inBackground } from "../../../platform/time.ts";
import { foreground } from "../../app.ts";
import type { DeviceConnection } from "../../connection.ts";
import { type Backend, type BackendOptions, describeBackend, type UiBackend } from "../backend.ts";
import { leftoversOf } from "../choose.ts";
import { BACKEND_IDS } from "../index.ts";
import { Driver } from "./driver.ts";
import { driverInput } from "./input.ts";
import { selfCheck } from "./self-check.ts";
import { smallPicture } from "./small-picture.ts";
import { DriverSource } from "./source.ts";
import { type Running, startDriver, unavailable } from "./start.ts";
import { awaitTransitions } from "./transitions.ts";
import { WARM_DRIVER } from "./warm.ts";

const SCREENSHOT_TIMEOUT_MS = 10_000;
/** A driver that does not answer a request for nothing in this time is hung, and `screencap` will be quicker. */
const SIGN_OF_LIFE_MS = 1_500;

/** Reads and acts through TapHound's own program on the device, which installs nothing and opens no port. */
export default {
  open,
  leftover: WARM_DRIVER,
  async check(connection) {
    // Android has one UiAutomation connection, and a check must not take it from a session.
    const held = (await leftoversOf(BACKEND_IDS)).some((leftover) => connection.journal.find(leftover));
    if (held) return "not tried now, since a generation session may have left its backend running";
    await (await startChecked(connection, false)).conversation.link.stop();
    return undefined;
  },
} satisfies Backend;

async function startChecked(connection: DeviceConnection, keepWarm: boolean): Promise<Running> {
  const askFront = () => inBackground(foreground(connection.shell));
  const earlier = keepWarm && connection.journal.find(WARM_DRIVER) ? undefined : askFront();
  const running = await startDriver(connection, keepWarm);
  try {
    await connection.facts;
    if (running.wasWarm) return running;
    const problem = await selfCheck(connection, running.conversation, (await (earlier ?? askFront())).foreground);
    if (problem) throw unavailable(`failed its self-check: ${problem}`);
    return running;
  } catch (error) {
    await running.conversation.link.stop();
    connection.journal.forget(WARM_DRIVER);
    throw error;
  }
}

async function open(connection: DeviceConnection, { keepWarm }: BackendOptions): Promise<UiBackend> {
  const driver = new Driver(connection, await startChecked(connection, keepWarm), keepWarm);
  const shots = new Set<Promise<unknown>>();
  return {
    descriptor: describeBackend("driver", (await connection.facts).api),
    quietMs: 0,
    tellsHints: true,
    hearsToasts: true,
    input: driverInput(driver),
    source: (app) => new DriverSource(driver, connection.shell, app),
    async read(timeoutMs) {
      const running = await driver.running();
      const look = await running.conversation.ask("read", {}, timeoutMs);
      if (!look?.ok) throw await driver.unanswered(running);
      return driver.treeOf(look);
    },
    screenshot() {
      const shot = screenshot(driver, connection.signal).finally(() => shots.delete(shot));
      shots.add(shot);
      return shot;
    },
    smallPicture: () => smallPicture(driver),
    async close() {
      // A run closes its backend while the last screenshot is still being encoded.
      await Promise.allSettled(shots);
      await driver.close();
    },
  };
}

async function screenshot(driver: Driver, signal: AbortSignal): Promise<Uint8Array | undefined> {
  try {
    const running = await driver.running();
    const waitMs = await awaitTransitions(running);
    const alive = running.conversation.ask("mark", {}, SIGN_OF_LIFE_MS);
    const shot = running.conversation.ask("screenshot", { waitMs }, SCREENSHOT_TIMEOUT_MS);
    const answer = await abortable(
      alive.then((sign) => sign && shot),
      signal,
    );
    return answer?.ok ? Buffer.from(answer.data, "base64") : undefined;
  } catch {
    // Whatever is wrong with the driver, `screencap` may still work, and fails with the reason if it does not.
    return undefined;
  }
}

import { Buffer } from "node:buffer";
import type { Duplex } from "node:stream";
import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import { type Io, printLines } from "../shell/program.ts";
import type { Package } from "../system/packages.ts";
import { interruptible, Killed } from "../timing.ts";
import type { Extras } from "../trace.ts";
import { answer, type Fields, illegalState, JavaError, type Reply, type Session, type Settings } from "./commands.ts";

export const HELPER = "com.callstack.agentdevice.snapshothelper";
const PINNED_VERSION = 21_036;
const CONSTANTS = {
  agentDeviceProtocol: "android-snapshot-helper-v1",
  helperApiVersion: 2,
  outputFormat: "uiautomator-xml",
};
const DEFAULTS: Settings = {
  waitForIdleTimeoutMs: 500,
  waitForIdleQuietMs: 100,
  timeoutMs: 8000,
  maxDepth: 128,
  maxNodes: 5000,
};
const COMMAND_CONNECT_LIMIT_MS = 8000;

function lines(prefix: string, fields: Fields): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : [`${prefix}${key}=${String(value).replace(/[\r\n]/g, " ")}`],
  );
}

function failure(error: unknown): Reply {
  if (!(error instanceof JavaError)) throw error;
  return { fields: { ok: false, errorType: error.type, message: error.message, ...error.fields } };
}

/** As UiAutomationConnection does: on disconnecting it freezes the rotation that it found frozen, and else thaws it. */
function rememberRotation(device: Device): () => void {
  const frozen = device.settings.get("system/accelerometer_rotation") !== "1";
  const found = frozen
    ? { "system/user_rotation": String(device.display.rotation), "system/accelerometer_rotation": "0" }
    : { "system/accelerometer_rotation": "1" };
  return () => {
    for (const [name, value] of Object.entries(found))
      if (device.settings.get(name) !== value) device.putSetting(name, value);
  };
}

/** agent-device's snapshot instrumentation, from `am instrument` to its end. */
class Helper implements Session {
  /** What `am` prints last. */
  result: { fields: Fields; code: number } = { fields: { shortMsg: "Process crashed." }, code: 0 };
  /** Its `am` has died, and UiAutomation with it. */
  orphaned = false;
  readonly signal: AbortSignal;
  private connected = false;
  private giveBackRotation: (() => void) | undefined;
  private refused = false;
  private queue = Promise.resolve();

  constructor(
    readonly device: Device,
    readonly settings: Settings,
    installed: Package,
  ) {
    const life = new AbortController();
    this.signal = life.signal;
    device.activities.startProcess(installed).onDeath = () => {
      if (!this.orphaned) this.giveBackRotation?.();
      device.releaseAutomation("helper");
      device.record({ kind: "helper", command: "ended" });
      life.abort();
    };
    device.record({ kind: "helper", command: "started" });
  }

  exit(fields: Fields): void {
    if (this.signal.aborted) return;
    this.result = { fields: { ...CONSTANTS, ...fields }, code: fields.ok ? 0 : 1 };
    this.device.activities.kill(HELPER);
  }

  async connect(limitMs = COMMAND_CONNECT_LIMIT_MS): Promise<void> {
    const { device } = this;
    if (this.orphaned || this.refused) {
      await device.timing.sleep(device.timing.paced(limitMs), this.signal);
      throw new JavaError(
        "java.util.concurrent.TimeoutException",
        "Timed out waiting for Android UiAutomation to connect",
      );
    }
    if (this.connected) return;
    this.refused = device.automation !== undefined;
    if (this.refused)
      throw illegalState(
        "UiAutomationService android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5f1c2d3already registered!",
      );
    this.connected = true;
    device.automation = "helper";
    this.giveBackRotation = rememberRotation(device);
    await device.timing.spend("connectAutomation", this.signal);
  }

  listen(port: number): void {
    const { listeners } = this.device;
    const sockets = new Set<Duplex>();
    listeners.set(port, (socket) => {
      sockets.add(socket);
      socket.on("close", () => sockets.delete(socket));
      const request = Pipe.from(socket);
      // Strictly one at a time, with no read time-out.
      this.queue = this.queue
        .then(() => this.serve(socket, request))
        .catch((error) => {
          if (!(error instanceof Killed)) throw error;
        });
    });
    this.signal.addEventListener("abort", () => {
      listeners.delete(port);
      for (const socket of sockets) socket.end();
    });
  }

  private async serve(socket: Duplex, request: Pipe): Promise<void> {
    const { device } = this;
    const line = await request.line(this.signal);
    if (line === undefined) return;
    const [command = "", requestId = "", payload = ""] = line.trim().split(/\s+/);
    device.record({ kind: "helper", command });
    if (/^(input|gesture|screenshot|focus|viewport|app)$/.test(command)) {
      const problem = await this.connect().catch(failure);
      if (problem) return this.exit(problem.fields);
    }
    const { fields, body = "" } = await answer(command, payload, this).catch(failure);
    if (device.hanging) return;
    if (!socket.writable)
      return this.exit({ ok: false, errorType: "java.net.SocketException", message: "Broken pipe" });
    const bytes = Buffer.from(body);
    const header = lines("", {
      ...CONSTANTS,
      requestId,
      ok: true,
      ...fields,
      byteLength: body ? bytes.length : undefined,
    });
    socket.end(
      Buffer.concat([
        Buffer.from(`${header.join("\n")}\n\n`),
        body && device.cutsRead() ? bytes.subarray(0, bytes.length >> 1) : bytes,
      ]),
    );
    if (command === "quit") this.exit({ ok: true, sessionEnded: true });
  }
}

async function readOnce(helper: Helper, io: Io): Promise<void> {
  const { fields, body } = await answer("snapshot", "", helper).catch(failure);
  const chunk = {
    ...CONSTANTS,
    chunkIndex: 0,
    chunkCount: 1,
    payloadBase64: Buffer.from(body ?? "").toString("base64"),
  };
  if (body) printLines(io.stdout, [...lines("INSTRUMENTATION_STATUS: ", chunk), "INSTRUMENTATION_STATUS_CODE: 1"]);
  helper.exit({ ok: true, ...fields });
}

export async function instrument(extras: Extras, io: Io, device: Device): Promise<void> {
  const number = (name: string, fallback: number): number => {
    const value = extras[name]?.value ?? "";
    return /^-?\d+$/.test(value) ? Math.max(0, Number(value)) : fallback;
  };
  const settings = Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, value]) => [name, number(name, value)]),
  ) as Settings;
  const port = number("sessionPort", 0);
  const installed = device.packages.installed.get(HELPER) as Package;
  device.activities.kill(HELPER);
  const helper = new Helper(device, settings, installed);
  const started = device.timing.spend("startInstrumentation").then(async () => {
    if (helper.signal.aborted) return;
    if (port === 0) return readOnce(helper, io);
    // Later builds listen on an abstract socket instead.
    if (installed.versionCode <= PINNED_VERSION) helper.listen(port);
    const sessionCommands = `input,screenshot,focus,snapshot-immediate,snapshot-short-idle${device.api >= 31 ? ",app" : ""}`;
    const ready = { ...CONSTANTS, ...settings, sessionReady: true, sessionPort: port, sessionCommands };
    printLines(io.stdout, [...lines("INSTRUMENTATION_STATUS: ", ready), "INSTRUMENTATION_STATUS_CODE: 2"]);
  });
  started.catch((error) => {
    if (!(error instanceof Killed)) throw error;
  });
  try {
    await interruptible((done) => helper.signal.addEventListener("abort", done), io.signal);
  } catch (error) {
    helper.orphaned = true;
    device.releaseAutomation("helper");
    throw error;
  }
  printLines(io.stdout, [
    ...lines("INSTRUMENTATION_RESULT: ", helper.result.fields),
    `INSTRUMENTATION_CODE: ${helper.result.code}`,
  ]);
}

import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import { MAX_DEPTH } from "../../screen/parse-tree.ts";
import { adbServer } from "../adb/adb.ts";
import type { Change } from "../changes/change.ts";
import type { DeviceConnection } from "../connection.ts";
import { singleWindowReader } from "../windows.ts";
import { type Backend, type BackendConfig, type BackendOptions, describeBackend, type UiBackend } from "./backend.ts";
import { shellInput } from "./shell-input.ts";

const DEFAULT_URL = "http://127.0.0.1:4723";
const DEFAULT_ADB_PORT = 5037;

/** Creating a session may install APKs. */
const SESSION_TIMEOUT_MS = 90_000;
const SETTINGS_TIMEOUT_MS = 10_000;
const REQUEST_TIMEOUT_MS = 5_000;
const MAX_MESSAGE_LENGTH = 300;

const SETTINGS = { waitForIdleTimeout: 0, snapshotMaxDepth: MAX_DEPTH };

// Without `app` or `appPackage` Appium launches, stops and clears nothing.
const CAPABILITIES = {
  automationName: "UiAutomator2",
  noReset: true,
  autoLaunch: false,
  dontStopAppOnReset: true,
  skipUnlock: true,
  skipLogcatCapture: true,
  skipDeviceInitialization: true,
  ignoreHiddenApiPolicyError: true,
  disableSuppressAccessibilityService: true,
  newCommandTimeout: 120,
};

/** Appium ends a session that gets no command for `newCommandTimeout`, as while `record` waits for a person. */
class SessionGone extends Failure {}

async function request(
  method: string,
  url: string,
  timeoutMs: number,
  body?: object,
  signal?: AbortSignal,
): Promise<unknown> {
  const unavailable = (problem: string, Kind = Failure): Failure =>
    new Kind("UI_BACKEND_UNAVAILABLE", `Appium at ${new URL(url).origin} ${shorten(problem, MAX_MESSAGE_LENGTH)}`, {
      hint: "Start Appium with the UiAutomator2 driver, and set `ui.appiumUrl` if it is elsewhere or has a base path.",
    });
  let answer: { ok: boolean; value?: { error?: string; message?: string } };
  try {
    const response = await fetch(url, {
      method,
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
    });
    answer = { ok: response.ok, ...((await response.json()) as object) };
  } catch (error) {
    signal?.throwIfAborted();
    throw unavailable(`did not answer: ${(error as Error).message}`);
  }
  if (answer.ok) return answer.value;
  const problem = `${answer.value?.error}: ${answer.value?.message}`;
  if (problem.includes("waiting for the root")) throw new Failure("UI_SNAPSHOT_FAILED", "Appium found no window");
  throw unavailable(`answered ${problem}`, answer.value?.error === "invalid session id" ? SessionGone : Failure);
}

const SESSION: Change<{ appiumSession: string }> = {
  undoing: "end its Appium session",
  schema: v.object({ appiumSession: v.string() }),
  async undo(_, { appiumSession }) {
    // A session that cannot be reached ends by its own `newCommandTimeout`.
    await request("DELETE", appiumSession, REQUEST_TIMEOUT_MS).catch(() => {});
  },
};

/** Takes only the page source from the user's Appium server. Everything else still goes through adb. */
export default { open, leftover: SESSION, needs: { name: "appium", version } } satisfies Backend;

function serverOf(config: BackendConfig | undefined): string {
  return (config?.ui?.appiumUrl ?? DEFAULT_URL).replace(/\/$/, "");
}

async function version(config: BackendConfig | undefined, signal: AbortSignal): Promise<string | undefined> {
  const status = await request("GET", `${serverOf(config)}/status`, REQUEST_TIMEOUT_MS, undefined, signal);
  return (status as { build?: { version?: string } } | undefined)?.build?.version;
}

/** Appium does not read adb's variables, and uses the usual server on its own machine unless it is told. */
function adbCapabilities({ env }: DeviceConnection): { adbPort?: number; remoteAdbHost?: string } {
  const { host, port, remote } = adbServer(env);
  const adbPort = Number(port);
  return { ...(adbPort > 0 && adbPort !== DEFAULT_ADB_PORT && { adbPort }), ...(remote && { remoteAdbHost: host }) };
}

function endSession(connection: DeviceConnection): Promise<void> {
  return connection.journal.undo(connection, [SESSION]);
}

/** Ends our earlier session if there is one, and gives the address of a new one. */
async function newSession(connection: DeviceConnection, config: BackendConfig | undefined): Promise<string> {
  await endSession(connection);
  const own = Object.entries({ ...CAPABILITIES, ...adbCapabilities(connection), udid: connection.serial }).map(
    ([name, value]) => [`appium:${name}`, value],
  );
  const capabilities = { alwaysMatch: { platformName: "Android", ...Object.fromEntries(own) }, firstMatch: [{}] };
  const sessions = `${serverOf(config)}/session`;
  const created = await request("POST", sessions, SESSION_TIMEOUT_MS, { capabilities }, connection.signal);
  const session = `${sessions}/${encodeURIComponent((created as { sessionId: string }).sessionId)}`;
  connection.journal.note(SESSION, { appiumSession: session });
  await request("POST", `${session}/appium/settings`, SETTINGS_TIMEOUT_MS, { settings: SETTINGS }, connection.signal);
  return session;
}

async function open(connection: DeviceConnection, { config }: BackendOptions): Promise<UiBackend> {
  const { api } = await connection.facts;
  let session = Promise.resolve(await newSession(connection, config));
  const toTree = singleWindowReader(connection.shell);
  const source = async (from: Promise<string>, timeoutMs: number): Promise<string> =>
    String(await request("GET", `${await from}/source`, timeoutMs, undefined, connection.signal));

  // Only reads go through Appium, so a new session can repeat no action.
  const read = async (timeoutMs: number): Promise<string> => {
    const used = session;
    try {
      return await source(used, timeoutMs);
    } catch (error) {
      if (!(error instanceof SessionGone)) throw error;
      if (session === used) session = newSession(connection, config);
      return source(session, timeoutMs);
    }
  };
  return {
    descriptor: describeBackend("appium-uiautomator2", api, SETTINGS),
    quietMs: 0,
    readEveryMs: 500,
    tellsHints: true,
    input: shellInput(connection.shell, api),
    read: async (timeoutMs) => toTree(await read(timeoutMs)),
    async close() {
      await Promise.allSettled([session]);
      await endSession(connection);
    },
  };
}

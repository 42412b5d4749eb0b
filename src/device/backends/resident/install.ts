import { readHelperApk } from "../../../platform/assets.ts";
import { Failure } from "../../../platform/failure.ts";
import { temporaryFile } from "../../../platform/files.ts";
import { sha256 } from "../../../platform/hash.ts";
import { seconds } from "../../../platform/time.ts";
import { apkHashes } from "../../app.ts";
import type { DeviceConnection } from "../../connection.ts";

/** The snapshot helper of the npm package agent-device. Its signing key is public, so only the hash proves the build. */
export const HELPER = {
  packageName: "com.callstack.agentdevice.snapshothelper",
  versionCode: 21036,
  sha256: "1cd408c9a561e62f82a92e6faee2180e340d7a9283190d38d33703c8897b8328",
} as const;

/** Some phones ask their user before each install, and `adb install` waits for the answer for ever. */
const INSTALL_TIMEOUT_MS = 30_000;

/** `other` is an older or altered build, which ours may replace; a `newer` one belongs to the user's own tools. */
type HelperState = "ours" | "missing" | "other" | "newer";

async function helperState({ shell }: DeviceConnection): Promise<HelperState> {
  const hashes = await apkHashes(shell, HELPER.packageName);
  if (hashes.length === 0) return "missing";
  if (hashes[0] === HELPER.sha256) return "ours";
  const listed = await shell.run(`cmd package list packages --show-versioncode ${HELPER.packageName}`);
  return Number(/versionCode:(\d+)/.exec(listed)?.[1]) > HELPER.versionCode ? "newer" : "other";
}

/** Whether ours must still be installed. Fails if a newer build is in the way. */
export async function needsInstall(connection: DeviceConnection): Promise<boolean> {
  const state = await helperState(connection);
  if (state !== "newer") return state !== "ours";
  throw unavailable(
    "a newer build of the helper is installed, and is left alone",
    `Run \`adb uninstall ${HELPER.packageName}\``,
  );
}

export async function ensureHelper(connection: DeviceConnection, mayInstall: boolean): Promise<void> {
  if (!(await needsInstall(connection))) return;
  if (!mayInstall)
    throw unavailable("the helper is not installed, and this command installs nothing", "Run `taphound verify` once");
  const apk = readHelperApk();
  if (sha256(apk) !== HELPER.sha256)
    throw new Failure("INTERNAL_ERROR", "The embedded helper is not the pinned build.");
  using file = temporaryFile("helper.apk", apk);
  const done = await connection.adb
    .call(["install", "-r", file.path], { timeoutMs: INSTALL_TIMEOUT_MS, signal: connection.signal })
    .catch((error) => explainUnfinished(connection, error));
  const said = `${done.stdout}${done.stderr}`;
  if (/^Success/m.test(said)) return;
  const reason = /INSTALL_\w+/.exec(said)?.[0] ?? said.trim().split("\n").at(-1);
  throw unavailable(`the helper could not be installed (${reason})`, "Allow installing over USB");
}

/** An install that does not end, on a device that still answers, is waiting for its user. */
async function explainUnfinished({ shell }: DeviceConnection, error: unknown): Promise<never> {
  if (!(error instanceof Failure) || error.code !== "DEVICE_UNAVAILABLE") throw error;
  await shell.run("true");
  throw unavailable(
    `the helper was not installed in ${seconds(INSTALL_TIMEOUT_MS)}, and the device may be asking for permission`,
    "Answer the question on the device",
  );
}

function unavailable(problem: string, fix: string): Failure {
  return new Failure("UI_BACKEND_UNAVAILABLE", `The resident backend cannot start: ${problem}.`, {
    hint: `${fix}, or use \`--backend system-uiautomator\`.`,
  });
}

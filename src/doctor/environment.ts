import { Adb } from "../device/adb/adb.ts";
import { findAndroidCli } from "../device/android-cli.ts";
import { installedApp, requireAwake } from "../device/app.ts";
import { appiumVersion, DEFAULT_APPIUM_URL } from "../device/backends/appium.ts";
import { isAuto, preferredBackend } from "../device/backends/choose.ts";
import { helperState } from "../device/backends/resident/install.ts";
import { AUTOMATION_TAKEN } from "../device/backends/uiautomator.ts";
import { type Device, openDevice } from "../device/open.ts";
import type { BackendChoice } from "../platform/backends.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure, type FailureCode, toFailure } from "../platform/failure.ts";
import { RUNTIME, VERSION } from "../platform/runtime.ts";
import { chooseBackend, loadProjectIfAny, type Project, type ProjectFlags } from "../workspace/config.ts";

export interface Check {
  name: string;
  status: "passed" | "failed" | "notRun";
  version?: string;
  message?: string;
  fix?: string;
}

export interface Environment {
  status: "passed" | "failed";
  checks: Check[];
  deviceSerial?: string;
  /** Of the first check that failed. */
  failureCode?: FailureCode;
  /** What was sent to the device in a self-test, and what came back. */
  transcriptPath?: string;
}

export type Finding = Partial<Omit<Check, "name">>;

/** Checks all that `verify` needs. It changes nothing, unless `selfTest` asks it to drive the Settings app. */
export async function checkEnvironment(
  flags: ProjectFlags & { device?: string; selfTest?: boolean },
  host: CommandContext,
): Promise<Environment> {
  const { env, signal, progress } = host;
  const result: Environment = { status: "passed", checks: [] };
  const check = async (name: string, look: () => Finding | Promise<Finding>): Promise<boolean> => {
    try {
      result.checks.push({ name, status: "passed", ...(await look()) });
      return true;
    } catch (error) {
      signal.throwIfAborted();
      const { code, message, hint } = toFailure(error);
      result.checks.push({ name, status: "failed", message, fix: hint });
      result.status = "failed";
      result.failureCode ??= code;
      return false;
    }
  };

  let project: Project | undefined;
  let device: Device | undefined;
  let backend: BackendChoice = "auto";
  await check("runtime", () => ({ version: VERSION, message: `${RUNTIME.name} ${RUNTIME.version}` }));
  await check("config", () => {
    project = loadProjectIfAny(flags, host);
    backend = chooseBackend(flags.backend, env, project?.config);
    if (project) return { message: project.packageName };
    return {
      status: "notRun",
      message: "None in this folder. Pass --project or --package, or run `taphound context generate`.",
    };
  });
  const hasAdb = await check("adb", async () => ({ version: await new Adb(env).version(signal) }));
  await check("android", () => {
    const path = findAndroidCli(env);
    return path
      ? { message: path }
      : { status: "notRun", message: "Optional: Google's `android` command serves only annotatedLabel fallbacks." };
  });
  if ((backend as BackendChoice) === "appium-uiautomator2") {
    await check("appium", async () => ({
      version: await appiumVersion(project?.config.ui?.appiumUrl ?? DEFAULT_APPIUM_URL, signal),
    }));
  }
  try {
    await check("device", async () => {
      if (!hasAdb) return needs("adb");
      device = await openDevice({ env, serial: flags.device, signal, progress, label: "taphound doctor" });
      result.deviceSerial = device.serial;
      const [{ api, release, emulator }] = await Promise.all([device.facts, requireAwake(device.shell)]);
      return {
        version: `Android ${release} (API ${api})`,
        message: `${device.serial}, ${emulator ? "an emulator" : "not an emulator"}`,
      };
    });
    const reached = device?.shell.lost ? undefined : device;
    const packageName = project?.packageName;
    await check("app", async () => {
      if (!reached) return needs("a device");
      if (!packageName) return needs("a config or --package");
      const { versionName, lastUpdateTime } = await installedApp(reached.shell, packageName);
      return { version: versionName, message: `${packageName}, updated ${lastUpdateTime}` };
    });
    await check("permissions", () => (reached ? checkAutomation(reached) : needs("a device")));
    await check("backend", () => (reached ? describeBackend(reached, backend) : needs("a device")));
  } finally {
    await device?.close();
  }

  if (flags.selfTest && device && !device.shell.lost) {
    const { selfTest } = await import("./self-test.ts");
    result.transcriptPath = await selfTest(device, { backend, config: project?.config }, host, check);
  }
  return result;
}

function needs(what: string): Finding {
  return { status: "notRun", message: `Needs ${what}.` };
}

/** Android lets one tool at a time read the screen. */
async function checkAutomation({ shell, leftovers }: Device): Promise<Finding> {
  const held = (await shell.output("dumpsys accessibility")).includes("Ui Automation[");
  if (!held) return { message: "UiAutomation is free" };
  const { helperPort, appiumSession } = leftovers.changes;
  if (helperPort || appiumSession) return { message: "UiAutomation is held by TapHound's own backend" };
  throw new Failure("UI_BACKEND_UNAVAILABLE", "Another tool holds UiAutomation.", { hint: AUTOMATION_TAKEN });
}

async function describeBackend(device: Device, choice: BackendChoice): Promise<Finding> {
  const { id, reason } = preferredBackend(device, await device.facts, { choice });
  const state = id === "resident" ? await helperState(device) : "ours";
  if (state === "ours") return { message: `${id} (${reason})` };
  if (state !== "newer") return { message: `${id} (${reason}); the first run installs its helper` };
  const problem = "a newer build of the resident helper is installed, and is left alone";
  if (isAuto(choice)) return { message: `system-uiautomator (auto: ${problem})` };
  throw new Failure("UI_BACKEND_UNAVAILABLE", `The resident backend cannot start: ${problem}.`);
}

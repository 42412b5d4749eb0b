import { Adb } from "../device/adb/adb.ts";
import { findAndroidCli } from "../device/android-cli.ts";
import { installedApp, requireAwake } from "../device/app.ts";
import { AUTOMATION_TAKEN } from "../device/backends/backend.ts";
import { leftoversOf, loadBackend, withChosenBackend } from "../device/backends/choose.ts";
import { BACKEND_IDS, type BackendChoice, isAuto } from "../device/backends/index.ts";
import { type Device, openDevice } from "../device/open.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure, type FailureCode, toFailure } from "../platform/failure.ts";
import { RUNTIME, VERSION } from "../platform/runtime.ts";
import { chooseBackend, hasConfig, loadProjectIfAny, type Project, type ProjectFlags } from "../workspace/config.ts";
import { resolveProject } from "../workspace/layout.ts";
import { checkDisplay, checkHandwriting, checkLog, handwritingMayInterfere, inputFinding } from "./device-checks.ts";

export interface Check {
  name: string;
  status: "passed" | "failed" | "notRun";
  /** It passed, so Journeys can run, but `message` says what may get in their way. */
  warning?: true;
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

export const SETTINGS_APP = "com.android.settings";

export type Finding = Partial<Omit<Check, "name">>;

/** Checks all that `verify` needs. It changes nothing, unless `selfTest` asks it to drive the Settings app. */
export async function checkEnvironment(
  flags: ProjectFlags & { device?: string; selfTest?: boolean },
  context: CommandContext,
): Promise<Environment> {
  const { env, signal, progress } = context;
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

  let root = context.cwd;
  let project: Project | undefined;
  let device: Device | undefined;
  let hasSettings = true;
  let backend = "auto" as BackendChoice;
  await check("runtime", () => ({ version: VERSION, message: `${RUNTIME.name} ${RUNTIME.version}` }));
  await check("config", () => {
    root = resolveProject(context.cwd, flags.project);
    project = loadProjectIfAny(flags, context);
    backend = chooseBackend(flags.backend, env, project?.config);
    if (project)
      return { message: hasConfig(root, flags) ? project.packageName : `None; --package names ${project.packageName}` };
    return {
      status: "notRun",
      message: "None in this folder. Pass --project or --package, or run `taphound context generate`.",
    };
  });
  const hasAdb = await check("adb", async () => ({ version: await new Adb({ env, root }).version(signal) }));
  await check("android", () => {
    const path = findAndroidCli(env);
    return path
      ? { message: path }
      : { status: "notRun", message: "Optional. Only a step's `fallback` needs Google's `android` command." };
  });
  const needed = isAuto(backend) ? undefined : (await loadBackend(backend)).needs;
  if (needed) await check(needed.name, async () => ({ version: await needed.version(project?.config, signal) }));
  try {
    await check("device", async () => {
      if (!hasAdb) return needs("adb");
      device = await openDevice({ env, root, serial: flags.device, signal, progress, label: "taphound doctor" });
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
    await check("display", () => (reached ? checkDisplay(reached) : needs("a device")));
    await check("input", async () => (reached ? inputFinding((await reached.facts).properties) : needs("a device")));
    await check("log", () => (reached ? checkLog(reached, packageName ?? "") : needs("a device")));
    if (reached && (await handwritingMayInterfere(reached).catch(() => false)))
      await check("handwriting", () => checkHandwriting(reached));
    await check("permissions", () => (reached ? checkAutomation(reached) : needs("a device")));
    await check("backend", () => (reached ? checkBackend(reached, backend) : needs("a device")));
    if (flags.selfTest && reached) hasSettings = await mayHave(reached, SETTINGS_APP);
  } finally {
    await device?.close();
  }

  if (flags.selfTest && device && !device.shell.lost) {
    const { selfTest } = await import("./self-test.ts");
    if (!hasSettings)
      await check("self-test", () => needs("the Settings app, which this device lacks, as ATD images do"));
    else result.transcriptPath = await selfTest(device, { root, backend, config: project?.config }, context, check);
  }
  return result;
}

/** False only if the device says that the package is not installed. */
function mayHave({ shell }: Device, packageName: string): Promise<boolean> {
  return installedApp(shell, packageName).then(
    () => true,
    (error) => toFailure(error).code !== "APP_NOT_INSTALLED",
  );
}

function needs(what: string): Finding {
  return { status: "notRun", message: `Needs ${what}.` };
}

/** Android lets one tool at a time read the screen. */
async function checkAutomation({ shell, journal }: Device): Promise<Finding> {
  const held = (await shell.run("dumpsys accessibility")).includes("Ui Automation[");
  if (!held) return { message: "UiAutomation is free" };
  const ours = (await leftoversOf(BACKEND_IDS)).some((leftover) => journal.find(leftover));
  if (ours) return { message: "UiAutomation is held by TapHound's own backend" };
  throw new Failure("UI_BACKEND_UNAVAILABLE", "Another tool holds UiAutomation.", { hint: AUTOMATION_TAKEN });
}

function checkBackend(device: Device, choice: BackendChoice): Promise<Finding> {
  return withChosenBackend({ choice }, async (id, reason) => {
    const remark = await (await loadBackend(id)).check?.(device);
    return { message: `${id} (${reason})${remark ? `; ${remark}` : ""}` };
  });
}

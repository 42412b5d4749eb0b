import type { Device } from "../device.ts";
import { type Program, printLines, unsimulated } from "../shell/program.ts";
import { processName } from "../system/activities.ts";
import { fullClassName, shortComponent } from "../system/activity.ts";
import { focus, recordOf, windowDump } from "./dumpsys-window.ts";
import { INSTALL_TIME_PERMISSION } from "./pm.ts";
import { viewports } from "./screencap.ts";
import { timestamp } from "./system.ts";

/** How long the system waits for an app to write its part of a dump (TransferPipe). */
const APP_DUMP_TIMEOUT_MS = 5000;
const DEFAULT_TIMEOUT_S = 10;

/** Stands among a dump's lines where the system waits in vain for an app. */
const WAIT_FOR_APP = "\0";

function activities(device: Device): string[] {
  const { api, display } = device;
  const { stack, top } = device.activities;
  const resumed = recordOf(top);
  const paused = stack.at(-2);
  const lines = [
    "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)",
    "Display #0 (activities from top to bottom):",
  ];
  for (const task of new Set(stack.map((activity) => activity.task).reverse())) {
    const members = stack.filter((activity) => activity.task === task);
    const onTop = task === top.task;
    lines.push(
      `  * ${api >= 30 ? "Task" : "TaskRecord"}{5e1a0${task} #${task} A=${members[0]?.app.packageName} U=0 sz=${members.length}}`,
    );
    if (paused?.task === task) lines.push(`    mLastPausedActivity: ${recordOf(paused)}`);
    if (onTop && display.awake && !display.locked)
      lines.push(api >= 32 ? `    topResumedActivity=${resumed}` : `    mResumedActivity: ${resumed}`);
    for (const [at, activity] of [...members.entries()].reverse()) {
      const { name } = activity.process;
      lines.push(
        `    * Hist ${api >= 33 ? " " : ""}#${at}: ${recordOf(activity)}`,
        `      packageName=${name} processName=${name}`,
        `      app=ProcessRecord{a69f851 ${processName(activity.process)}}`,
        `      ${api >= 29 ? "mActivityComponent" : "realActivity"}=${activity.component}`,
        ...(activity.drawn
          ? [`      nowVisible=${activity === device.activities.shown} lastVisibleTime=-1s204ms`]
          : []),
      );
    }
    lines.push("");
  }
  for (const activity of device.launching.closing)
    lines.push(`    * Hist ${api >= 33 ? " " : ""}#0: ${recordOf(activity).replace(/}$/, " f}}")}`);
  if (api === 29) lines.push(` ResumedActivity:${resumed}`, "");
  if (api >= 30)
    lines.push("  Resumed activities in task display areas (from top to bottom):", `    Resumed: ${resumed}`, "");
  lines.push(`  ResumedActivity: ${resumed}`, "", ...(api >= 36 ? focus(device) : []));
  return [...lines, "  KeyguardController:", `    mKeyguardShowing=${display.locked}`, "    mKeyguardGoingAway=false"];
}

function packageDump(name: string, device: Device): string[] {
  const installed = device.packages.installed.get(name);
  if (!installed) return [`Unable to find package: ${name}`];
  const runtime = (installed.app?.runtimePermissions ?? []).filter(
    (each) => device.api >= 33 || !each.endsWith(".POST_NOTIFICATIONS"),
  );
  return [
    "Packages:",
    `  Package [${name}] (4c7d2aa):`,
    `    ${device.api >= 34 ? "appId" : "userId"}=${installed.uid}`,
    `    codePath=${installed.apkPath.replace("/base.apk", "")}`,
    `    versionCode=${installed.versionCode} minSdk=26 targetSdk=34`,
    `    versionName=${installed.versionName}`,
    `    firstInstallTime=${timestamp(installed.installedAt).slice(0, -4)}`,
    `    lastUpdateTime=${timestamp(installed.updatedAt).slice(0, -4)}`,
    "    requested permissions:",
    ...[INSTALL_TIME_PERMISSION, ...runtime].map((permission) => `      ${permission}`),
    "    install permissions:",
    `      ${INSTALL_TIME_PERMISSION}: granted=true`,
    `    User 0: ceDataInode=0 installed=${device.packages.isForOwner(name)} hidden=false suspended=false stopped=false enabled=0`,
    "      runtime permissions:",
    ...runtime.map(
      (permission) =>
        `        ${permission}: granted=${installed.granted.has(permission)}, flags=[ USER_SENSITIVE_WHEN_GRANTED ]`,
    ),
    ...(device.packages.isForOwner(name) ? [] : ["    User 10: ceDataInode=8213 installed=true hidden=false"]),
  ];
}

function graphics(name: string, device: Device): string[] {
  const process = device.activities.processes.get(name);
  if (!process) return [`No process found for: ${name}`];
  const uptime = Date.now() - device.bootedAt;
  const head = [
    "Applications Graphics Acceleration Info:",
    `Uptime: ${uptime} Realtime: ${uptime}`,
    "",
    `** Graphics info for pid ${process.pid} [${name}] **`,
  ];
  // Up to API 30 a binder thread writes this dump, so a hung main thread does not hold it up.
  if (process.hang && device.api >= 31)
    return [...head, WAIT_FOR_APP, `Failure while dumping the app: ProcessRecord{a69f851 ${process.pid}:${name}}`];
  return [
    ...head,
    "",
    "Stats since: 7200000000000ns",
    `Total frames rendered: ${device.display.framesRendered()}`,
    "Janky frames: 0 (0.00%)",
  ];
}

function processDump(name: string, { activities, api }: Device): string[] {
  const process = activities.processes.get(name);
  const heading = "ACTIVITY MANAGER RUNNING PROCESSES (dumpsys activity processes)";
  if (!process) return [heading];
  const [crashing, hung] = api >= 29 ? ["mCrashing", "mNotResponding"] : ["crashing", "notResponding"];
  return [
    heading,
    "  All known processes:",
    `  *APP* UID ${process.uid} ProcessRecord{a69f851 ${processName(process)}}`,
    ...(process.error
      ? [`     ${crashing}=${process.error === "crash"} null ${hung}=${process.error === "anr"} null bad=false`]
      : []),
  ];
}

/** The system prints the heading, and the app's main thread the rest. */
function activityDump(component: string, device: Device): string[] {
  const [packageName = "", name = ""] = component.split("/");
  const found = device.activities.stack.filter(
    ({ startedAs }) => startedAs === shortComponent(packageName, fullClassName(packageName, name)),
  );
  if (found.length === 0) return [`Bad activity command, or no activities match: ${component}`, "Use -h for help."];
  return found.flatMap((activity) => [
    `TASK ${packageName} id=${activity.task} userId=0`,
    `  ACTIVITY ${activity.component} ${activity.hash.toString(16)} pid=${activity.process.pid}`,
    ...(activity.process.hang
      ? [WAIT_FOR_APP, "    Failure while dumping the activity: java.io.IOException: Timeout"]
      : ["    Local Activity 5c0d7e1 State:", `      mResumed=${activity === device.activities.top}`]),
  ]);
}

/** From API 31, the critical part leaves out what the keyboard and the app themselves write. */
function inputMethod(device: Device, critical: boolean): string[] {
  const { requested: shown, tutorial } = device.display.keyboard;
  const field = device.input.focused;
  const { top } = device.activities;
  const system = [
    "Current Input Method Manager state:",
    `  mCurMethodId=${device.input.method}`,
    `  mCurId=${device.input.method} mHaveConnection=true mBoundToMethod=true mVisibleBound=${shown}`,
    device.api >= 34
      ? `  mImeHiddenByDisplayPolicy=false\n  mInputShown=${shown}`
      : `  mShowRequested=${shown} mShowExplicitlyRequested=false mShowForced=false mInputShown=${shown}`,
  ];
  if (critical && device.api >= 31) return system;
  return [
    ...system,
    ...(top.process.hang ? [WAIT_FOR_APP] : []),
    "Input method service state:",
    `  inputType=0x${field ? (field.options.password ? 81 : 1) : 0} imeOptions=0x0 privateImeOptions=null`,
    `  packageName=${tutorial ? device.input.keyboardPackage : top.app.packageName} fieldId=0 fieldName=null`,
  ];
}

function section([service, part, ...rest]: string[], device: Device): string[] | undefined {
  const { awake, rotation } = device.display;
  switch (service) {
    case "activity":
      if (part === "processes") return processDump(rest[0] ?? "", device);
      if (part?.includes("/")) return activityDump(part, device);
      return part === undefined || part === "activities" || part === "a" ? activities(device) : undefined;
    case "window":
      return windowDump(part, device);
    case "package":
      return part && rest.length === 0 ? packageDump(part, device) : undefined;
    case "connectivity":
      return [`Active default network: ${device.radios.online ? 100 : "none"}`, "", "Current Networks:"];
    case "gfxinfo":
      return part ? graphics(part, device) : undefined;
    case "input_method":
      return inputMethod(device, part === "--dump-priority" && rest[0] === "CRITICAL");
    case "input":
      return ["INPUT MANAGER (dumpsys input)", `      SurfaceOrientation: ${rotation}`];
    case "display":
      return ["DISPLAY MANAGER (dumpsys display)", viewports(device), `    mCurrentOrientation=${rotation}`];
    case "power":
      return [
        "POWER MANAGER (dumpsys power)",
        "",
        "Power Manager State:",
        `  mWakefulness=${awake ? "Awake" : "Asleep"}`,
        "  mWakefulnessChanging=false",
        ...(device.api >= 36 ? [`  mWakefulness=${Number(awake)}`] : []),
      ];
    case "accessibility":
      return [
        "ACCESSIBILITY MANAGER (dumpsys accessibility)",
        "",
        "User state[attributes:{id=0}]",
        ...(device.automation ? ["Ui Automation[eventTypes=TYPES_ALL_MASK, notificationTimeout=0]"] : []),
      ];
    default:
      return undefined;
  }
}

export const dumpsys: Program = async (words, io, device) => {
  const args = words[0] === "-t" ? words.slice(2) : words;
  await device.timing.spend(
    args[0] === "gfxinfo" || args[0] === "input_method" ? "dumpsysInApp" : "dumpsys",
    io.signal,
  );
  const lines = section(args, device);
  if (!lines) return unsimulated(["dumpsys", ...args], io, device);
  const limitMs = (words[0] === "-t" ? Number(words[1]) : DEFAULT_TIMEOUT_S) * 1000;
  let leftMs = limitMs;
  for (const [at, part] of `${lines.join("\n")}\n`.split(`${WAIT_FOR_APP}\n`).entries()) {
    if (at > 0) {
      await device.timing.sleep(device.timing.paced(Math.min(leftMs, APP_DUMP_TIMEOUT_MS)), io.signal);
      leftMs -= APP_DUMP_TIMEOUT_MS;
    }
    if (leftMs < 0)
      return printLines(io.stdout, ["", `*** SERVICE '${args[0]}' DUMP TIMEOUT (${limitMs}ms) EXPIRED ***`, ""]);
    io.stdout(part);
  }
  return 0;
};

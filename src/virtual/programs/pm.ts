import { SHOP } from "../apps/shop.ts";
import type { Device } from "../device.ts";
import { HELPER } from "../helper/helper.ts";
import { complain, type Io, type Program, printLines, thrown, unsimulated } from "../shell/program.ts";
import { aliasOf, shortComponent } from "../system/activity.ts";
import { readManifest } from "../system/apk.ts";
import { interruptible } from "../timing.ts";
import { readIntent, resolve } from "./am.ts";

export const INSTALL_TIME_PERMISSION = "android.permission.INTERNET";
const FEATURES = ["android.hardware.camera", "android.hardware.location", "android.hardware.touchscreen"];

async function install(args: string[], io: Io, device: Device): Promise<number> {
  const size = args.includes("-S") ? Number(args[args.indexOf("-S") + 1]) : undefined;
  const apk = size === undefined ? device.files.read(args.at(-1) ?? "") : await io.stdin.exactly(size, io.signal);
  if (!apk) return complain(io, `Error: Unable to open file: ${args.at(-1)}`, 255);
  await device.timing.spend("install", io.signal);
  if (device.faults.has("helper-install-prompt") && readManifest(apk)?.packageName === HELPER)
    await interruptible(() => {}, io.signal);
  return answer(device.packages.install([apk], args), io);
}

/** How `adb install-multiple` installs: it makes a session, writes each APK to it, and commits it. */
async function installSession(command: string, args: string[], io: Io, device: Device): Promise<number> {
  const { sessions } = device.packages;
  if (command === "install-create") {
    const id = String(device.nextPid());
    sessions.set(id, { flags: args, apks: [] });
    io.stdout(`Success: created install session [${id}]\n`);
    return 0;
  }
  const [, size = "", writtenTo] = args;
  const id = (command === "install-write" ? writtenTo : args[0]) ?? "";
  const session = sessions.get(id);
  if (!session) return answer(`Unknown session ${id}`, io);
  if (command === "install-write") {
    const apk = await io.stdin.exactly(Number(size), io.signal);
    if (!apk) return complain(io, "Error: failed to write");
    session.apks.push(apk);
    io.stdout(`Success: streamed ${size} bytes\n`);
    return 0;
  }
  sessions.delete(id);
  if (command === "install-abandon") return answer(undefined, io);
  await device.timing.spend("install", io.signal);
  return answer(device.packages.install(session.apks, session.flags), io);
}

function answer(refusal: string | undefined, io: Io): number {
  io.stdout(refusal ? `Failure [${refusal}]\n` : "Success\n");
  return refusal ? 1 : 0;
}

function changePermission(
  command: string,
  [packageName = "", permission = ""]: string[],
  io: Io,
  device: Device,
): number {
  const refuse = (exception: string): number => thrown(io, command, exception);
  if (device.faults.has("vendor-restricted")) {
    return refuse(
      `SecurityException: ${command}RuntimePermission: Neither user 2000 nor current process has android.permission.${command.toUpperCase()}_RUNTIME_PERMISSIONS.`,
    );
  }
  const installed = device.packages.installed.get(packageName);
  if (!installed && device.api >= 35) {
    io.stdout("Failure [package not found]\n");
    return complain(io, "Error: package not found");
  }
  if (!installed) return refuse(`IllegalArgumentException: Unknown package: ${packageName}`);
  if (
    !/^android\.permission\.[A-Z_]+$/.test(permission) ||
    (permission.endsWith(".POST_NOTIFICATIONS") && device.api < 33)
  ) {
    return refuse(`IllegalArgumentException: Unknown permission: ${permission}`);
  }
  if (permission === INSTALL_TIME_PERMISSION) {
    return refuse(
      `SecurityException: Permission ${permission} requested by ${packageName} is not a changeable permission type`,
    );
  }
  // One that the app does not request is passed over in silence.
  if (installed.app?.runtimePermissions?.includes(permission))
    device.packages.setPermission(installed, permission, command === "grant");
  return 0;
}

function list(args: string[], filter: string, io: Io, device: Device): void {
  const listed = [...device.packages.installed.values()].filter(
    ({ packageName }) =>
      device.packages.isForOwner(packageName) &&
      packageName.includes(filter) &&
      !(args.includes("-3") && /^com\.(google\.)?android\./.test(packageName)),
  );
  const lines = listed.map(
    ({ packageName, apkPath, versionCode, uid }) =>
      `package:${args.includes("-f") ? `${apkPath}=` : ""}${packageName}${args.includes("--show-versioncode") ? ` versionCode:${versionCode}` : ""}${args.includes("-U") ? ` uid:${uid}` : ""}`,
  );
  printLines(io.stdout, lines);
}

const MATCH = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true";

interface Match {
  packageName: string;
  name: string;
  target?: string | undefined;
}

function matchesOf(args: string[], device: Device): Match[] {
  const request = readIntent(args);
  const { installed, className = "" } = resolve(request, device) ?? {};
  if (!installed?.app) return [];
  const { packageName } = installed;
  const alias = aliasOf(installed.app, className, device);
  const own = { packageName, name: alias ?? className, target: alias && className };
  if (!device.faults.has("debug-launcher") || packageName !== SHOP.packageName || request.url) return [own];
  const leaks = "leakcanary.internal.activity";
  return [{ packageName, name: `${leaks}.LeakLauncherActivity`, target: `${leaks}.LeakActivity` }, own];
}

function queryActivities(args: string[], device: Device): string[] {
  const matches = matchesOf(args, device);
  if (matches.length === 0) return ["No activities found"];
  const details = ({ packageName, name, target }: Match): string[] =>
    args.includes("--brief")
      ? [shortComponent(packageName, name)]
      : [
          "ActivityInfo:",
          `  name=${name}`,
          `  packageName=${packageName}`,
          "  enabled=true exported=true directBootAware=false",
          `  taskAffinity=${packageName} targetActivity=${target ?? "null"} persistableMode=PERSIST_ROOT_ONLY`,
          "  ApplicationInfo:",
          `    name=${packageName}.App`,
          `    packageName=${packageName}`,
        ];
  return [
    `${matches.length} activities found:`,
    ...matches.flatMap((match, at) => [
      `  Activity #${at}:`,
      ...[MATCH, ...details(match)].map((line) => `    ${line}`),
    ]),
  ];
}

export const pm: Program = async ([command = "", ...args], io, device) => {
  await device.timing.spend("systemService", io.signal);
  const operands = args.filter((arg, at) => !arg.startsWith("-") && args[at - 1] !== "--user");
  const installed = device.packages.installed.get(operands[0] ?? "");
  switch (command) {
    case "install":
      return install(args, io, device);
    case "install-create":
    case "install-write":
    case "install-commit":
    case "install-abandon":
      return installSession(command, args, io, device);
    case "uninstall": {
      const removed = device.packages.uninstall(operands[0] ?? "");
      io.stdout(removed ? "Success\n" : "Failure [DELETE_FAILED_INTERNAL_ERROR]\n");
      return Number(!removed);
    }
    case "path":
      return installed
        ? printLines(
            io.stdout,
            [installed.apkPath, ...installed.splitPaths].map((path) => `package:${path}`),
          )
        : 1;
    case "clear":
      if (!installed) return complain(io, "Failed");
      await device.timing.spend("clearData", io.signal);
      device.packages.clear(installed);
      return io.stdout("Success\n");
    case "grant":
    case "revoke":
      return changePermission(command, operands, io, device);
    case "has-feature":
      io.stdout(`${FEATURES.includes(operands[0] ?? "")}\n`);
      return Number(!FEATURES.includes(operands[0] ?? ""));
    case "query-activities":
      return printLines(io.stdout, queryActivities(args, device));
    case "resolve-activity": {
      const [match, another] = matchesOf(args, device);
      if (!match) return io.stdout("No activity found\n");
      const chooser = "android/com.android.internal.app.ResolverActivity";
      return printLines(io.stdout, [MATCH, another ? chooser : shortComponent(match.packageName, match.name)]);
    }
    default:
      if (command === "list" && operands[0] === "features")
        return io.stdout(FEATURES.map((name) => `feature:${name}\n`).join(""));
      if (command === "list" && operands[0] === "packages") return list(args, operands[1] ?? "", io, device);
      return unsimulated(["pm", command, ...args], io, device);
  }
};

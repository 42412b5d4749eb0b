import { Buffer } from "node:buffer";
import { LAUNCHER } from "../apps/system-apps.ts";
import type { Device } from "../device.ts";
import { HELPER, instrument } from "../helper/helper.ts";
import { holdOpen } from "../shell/held-output.ts";
import { complain, type Io, type Program, printLines, thrown, unsimulated } from "../shell/program.ts";
import { type Activity, aliasOf, entryOf, fullClassName, type Intent } from "../system/activity.ts";
import { HEADLESS_KEYBOARD } from "../system/input.ts";
import type { Package } from "../system/packages.ts";
import { interruptible } from "../timing.ts";
import type { Extras } from "../trace.ts";

const EXTRA_TYPES: Record<string, Extras[string]["type"]> = {
  "-e": "string",
  "--es": "string",
  "--ez": "boolean",
  "--ei": "int",
  "--el": "long",
  "--ef": "float",
};
const EXTRA_FORMS = {
  string: /^/,
  boolean: /^(true|false|t|f|-?\d+)$/i,
  int: /^-?\d+$/,
  long: /^-?\d+$/,
  float: /^-?[\d.]+(e[-+]?\d+)?$/i,
};
const VALUED = ["-n", "-a", "-d", "-c", "-p", "-f", "-t", "--user", "--display"];

/** The system stops waiting for an Activity whose main thread has not been idle for this long. */
const IDLE_TIMEOUT_MS = 10_000;

class BadArgument extends Error {}

export interface Request extends Intent {
  options: Map<string, string>;
}

export function readIntent(args: string[]): Request {
  const request: Request = { options: new Map(), extras: {} };
  const rest = [...args];
  const valueAfter = (option: string): string => {
    const value = rest.shift();
    if (value === undefined) throw new BadArgument(`IllegalArgumentException: Argument expected after "${option}"`);
    return value;
  };
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const type = arg.startsWith("-") && EXTRA_TYPES[arg];
    if (type) {
      const [name, value] = [valueAfter(arg), valueAfter(arg)];
      if (!EXTRA_FORMS[type].test(value) || (type === "int" && (Number(value) | 0) !== Number(value))) {
        throw new BadArgument(`NumberFormatException: For input string: "${value}"`);
      }
      request.extras[name] = { type, value };
    } else if (arg.startsWith("-")) request.options.set(arg, VALUED.includes(arg) ? valueAfter(arg) : "");
    else {
      // Options end at the first bare word: a URL, a component or a package.
      request.options.set(arg.includes(":") ? "-d" : arg.includes("/") ? "-n" : "-p", arg);
      break;
    }
  }
  return { ...request, url: request.options.get("-d") };
}

export function resolve(
  { options, url }: Request,
  device: Device,
): { installed: Package; className: string; exported: boolean } | undefined {
  const [packageName = options.get("-p"), name] = options.get("-n")?.split("/") ?? [];
  for (const installed of device.packages.installed.values()) {
    const { app } = installed;
    if (!app || (packageName && packageName !== app.packageName)) continue;
    if (!device.packages.isForOwner(app.packageName)) continue;
    const filters = Object.entries(app.filters ?? {});
    if (name) {
      const className = fullClassName(app.packageName, name);
      const entry = entryOf(app);
      // An Activity whose intent filter has moved to an alias need not be exported itself.
      if (className === (aliasOf(app, entry, device) ?? entry)) return { installed, className: entry, exported: true };
      const exists = Object.keys(app.activities).some((each) => fullClassName(app.packageName, each) === className);
      const exported = filters.some(([each]) => fullClassName(app.packageName, each) === className);
      return exists ? { installed, className, exported } : undefined;
    }
    const [action, type] = [options.get("-a"), options.get("-t")];
    const [taker] =
      filters.find(([, taken]) =>
        taken.some((each) => each.action === action && (each.type ? each.type.test(type ?? "") : !type && !url)),
      ) ?? [];
    if (taker) return { installed, className: fullClassName(app.packageName, taker), exported: true };
    if (type) continue;
    const opensSettings = action === "android.settings.SETTINGS" && app.packageName === "com.android.settings";
    const opensIcon = packageName && app.launchable && (!action || action === "android.intent.action.MAIN");
    const goesHome = options.get("-c") === "android.intent.category.HOME" && app === LAUNCHER;
    if (url ? app.links?.test(url) : opensSettings || opensIcon || goesHome)
      return { installed, className: entryOf(app), exported: true };
  }
  return undefined;
}

function describe({ options, url, extras }: Request, flags?: string): string {
  const category = options.get("-c");
  const parts = {
    act: options.get("-a"),
    cat: category && `[${category}]`,
    dat: url?.replace(/^(\w[\w+.-]*:\/\/[^/?]*).+/, "$1/..."),
    typ: options.get("-t"),
    flg: flags,
    pkg: options.get("-p"),
    cmp: options.get("-n"),
  };
  const words = Object.entries(parts).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  return `Intent { ${words.join(" ")}${Object.keys(extras).length > 0 ? " (has extras)" : ""} }`;
}

async function start(args: string[], io: Io, device: Device): Promise<number> {
  const request = readIntent(args);
  const { options, url, extras } = request;
  const wait = options.has("-W");
  const report = wait ? io.stdout : io.stderr;
  const target = resolve(request, device);
  if (target && options.has("-S")) {
    io.stdout(`Stopping: ${target.installed.packageName}\n`);
    await forceStop(target.installed.packageName, io, device);
  }
  io.stdout(`Starting: ${describe(request)}\n`);
  if (!target) {
    const [packageName = "", name] = options.get("-n")?.split("/") ?? [];
    printLines(
      report,
      name
        ? ["Error type 3", `Error: Activity class {${packageName}/${fullClassName(packageName, name)}} does not exist.`]
        : [`Error: Activity not started, unable to resolve ${describe(request, "0x10000000")}`],
    );
    return Number(device.api >= 35);
  }
  const { installed, className, exported } = target;
  if (!exported) {
    throw new BadArgument(
      `SecurityException: Permission Denial: starting ${describe(request, "0x10000000")} from null (pid=${device.nextPid()}, uid=2000) not exported from uid ${installed.uid}`,
    );
  }
  const launch = device.activities.launch(installed, className, {
    action: options.get("-a"),
    type: options.get("-t"),
    url,
    extras,
  });
  if (launch.state === "HOT") {
    const why = launch.wasOnTop
      ? "intent has been delivered to currently running top-most instance."
      : "its current task has been brought to the front";
    report(`Warning: Activity not started, ${why}\n`);
  }
  if (!wait) return 0;
  const waited = launchWait(launch.activity, device);
  holdOpen(io.stdout, waited);
  await interruptible((done) => waited.then(done), io.signal);
  const timedOut = !launch.activity.drawn && !launch.activity.finished;
  const took = Math.round(timedOut ? IDLE_TIMEOUT_MS : launch.durationMs);
  printLines(io.stdout, [
    `Status: ${timedOut ? "timeout" : "ok"}`,
    ...(device.api >= 29 ? [`LaunchState: ${launch.activity.drawn ? launch.state : "UNKNOWN (-1)"}`] : []),
    `Activity: ${launch.activity.component}`,
    ...(device.api < 29 ? [`ThisTime: ${took}`] : []),
    ...(launch.activity.drawn ? [`TotalTime: ${took}`] : []),
    `WaitTime: ${took + 7}`,
    "Complete",
  ]);
  return 0;
}

/** The wait has no limit while an idle app puts off its first frame. */
function launchWait({ launchEnd }: Activity, { faults, timing }: Device): Promise<void> {
  if (!faults.has("busy-start")) return launchEnd.promise;
  return Promise.race([launchEnd.promise, timing.sleep(timing.paced(IDLE_TIMEOUT_MS))]);
}

async function forceStop(packageName: string, io: Io, device: Device): Promise<void> {
  await device.timing.spend("forceStop", io.signal);
  device.activities.forceStop(packageName);
}

/** The media scanner listens, and so does agent-device's invisible keyboard while it is the chosen one. */
function broadcast(args: string[], io: Io, device: Device): void {
  const request = readIntent(args);
  const action = request.options.get("-a")?.replace(`${HEADLESS_KEYBOARD.split("/")[0]}.`, "");
  if (action === "android.intent.action.MEDIA_SCANNER_SCAN_FILE" && request.url)
    device.mediaStore.scanSoon(request.url);
  const field = device.input.focused;
  if (device.input.headless && action === "ACTION_INPUT_TEXT_B64") {
    device.input.insert(Buffer.from(request.extras.text?.value ?? "", "base64").toString(), "ime");
  } else if (device.input.headless && action === "ACTION_CLEAR_TEXT" && field) device.input.fill(field, "");
  printLines(io.stdout, [`Broadcasting: ${describe(request, "0x400000")}`, "Broadcast completed: result=0"]);
}

export const am: Program = async ([command = "", ...args], io, device) => {
  await device.timing.spend("systemService", io.signal);
  try {
    switch (command) {
      case "start":
      case "start-activity":
        return await start(args, io, device);
      case "force-stop":
        return await forceStop(args.at(-1) ?? "", io, device);
      case "broadcast":
        return broadcast(args, io, device);
      case "get-current-user":
        return io.stdout("0\n");
      case "instrument": {
        const { options, extras } = readIntent(args);
        const component = options.get("-n") ?? "";
        if (component.startsWith(`${HELPER}/`) && device.packages.installed.has(HELPER))
          return await instrument(extras, io, device);
        io.stdout(
          `INSTRUMENTATION_STATUS: Error=Unable to find instrumentation info for: ComponentInfo{${component}}\nINSTRUMENTATION_STATUS_CODE: -1\n`,
        );
        return complain(io, `android.util.AndroidException: INSTRUMENTATION_FAILED: ${component}`);
      }
      default:
        return unsimulated(["am", command, ...args], io, device);
    }
  } catch (error) {
    if (!(error instanceof BadArgument)) throw error;
    return thrown(io, command, error.message);
  }
};

/** Only as a way to launch a package. */
export const monkey: Program = async (args, io, device) => {
  await device.timing.spend("startRuntime", io.signal);
  const target = resolve(readIntent(["-p", args[args.indexOf("-p") + 1] ?? ""]), device);
  if (!target) return complain(io, "** No activities found to run, monkey aborted.", 252);
  device.activities.launch(target.installed, target.className, { extras: {} });
  return io.stdout("Events injected: 1\n");
};

import type { Device } from "../device.ts";
import { button } from "../ui/widgets.ts";
import type { Process } from "./activities.ts";

/** A process outlives its fatal log line by 130-210 ms (callstackincubator/react-native-harness issue 126). */
const DYING_MS = 150;
const INPUT_TIMEOUT_MS = 5000;

export function logJavaCrash(device: Device, process: Process, ageMs = 0): void {
  const trace = [
    "FATAL EXCEPTION: main",
    `Process: ${process.name}, PID: ${process.pid}`,
    "java.lang.IllegalStateException: price is missing",
    `\tat ${process.name}.Pricing.total(Pricing.kt:42)`,
    "\tat android.view.View.performClick(View.java:7659)",
    "\tat android.os.Handler.dispatchMessage(Handler.java:99)",
    "\tat android.os.Looper.loop(Looper.java:294)",
    "\tat android.app.ActivityThread.main(ActivityThread.java:8177)",
  ];
  device.log.write(process, "E", "AndroidRuntime", trace.join("\n"), "crash", ageMs);
}

function logNativeCrash(device: Device, process: Process): void {
  const { name, pid, uid } = process;
  // The kernel keeps only the end of a thread's name.
  const short = name.slice(-15);
  const signal = "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0";
  device.log.write(process, "F", "libc", `Fatal ${signal} in tid ${pid} (${short}), pid ${pid} (${short})`, "crash");
  const dumper = { pid: device.nextPid(), uid };
  const tombstone = [
    "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***",
    `Cmdline: ${name}`,
    `pid: ${pid}, tid: ${pid}, name: ${short}  >>> ${name} <<<`,
    `uid: ${uid}`,
    signal,
    "backtrace:",
    "      #00 pc 0000000000012a4c  /data/app/lib/arm64/libpricing.so (total+28)",
  ];
  device.timing.after(device.timing.paced(DYING_MS / 2), () => {
    for (const line of tombstone) device.log.write(dumper, "F", "DEBUG", line, "crash");
  });
}

export function crash(device: Device, process: Process, cause: "java" | "native" | "silent"): void {
  const { activities } = device;
  if (activities.processes.get(process.name) !== process) return;
  device.record({ kind: "crash", packageName: process.name, cause });
  const die = (): void => {
    if (activities.processes.get(process.name) !== process) return;
    activities.kill(process.name);
    device.log.system("I", "ActivityManager", `Process ${process.name} (pid ${process.pid}) has died: fg  TOP`);
  };
  if (cause === "silent") die();
  else {
    if (cause === "java") logJavaCrash(device, process);
    else logNativeCrash(device, process);
    process.error = "crash";
    process.hang = Promise.resolve();
    device.timing.after(device.timing.paced(DYING_MS), die);
  }
}

/** The system kills the app and brings its top Activity back in a new process. */
export function restart(device: Device, process: Process): void {
  const front = device.activities.stack.findLast((activity) => activity.process === process);
  crash(device, process, "silent");
  if (front)
    device.activities.push(
      process.name,
      front.className,
      front.intent,
      front.task,
      device.timing.latency("coldLaunch"),
    );
}

export function hang(device: Device, process: Process): void {
  device.record({ kind: "crash", packageName: process.name, cause: "anr" });
  process.hang = new Promise((release) => {
    device.timing.after(device.timing.paced(INPUT_TIMEOUT_MS), () => {
      if (device.activities.processes.get(process.name) === process) reportAnr(device, process);
      release();
    });
  });
}

/** The main thread stops with no input waiting. Android notices nothing until the next input, which starts the ANR's clock. */
export function hangUnnoticed(device: Device, process: Process): void {
  device.record({ kind: "crash", packageName: process.name, cause: "anr" });
  process.hang = Promise.resolve();
  process.onInput = () => {
    process.onInput = undefined;
    hang(device, process);
  };
}

export function reportAnr(device: Device, process: Process): void {
  const { display, log, activities } = device;
  process.error = "anr";
  const front = activities.stack.findLast((activity) => activity.process === process);
  const window = `${front?.hash.toString(16)} u0 ${process.name}/${front?.className}`;
  const reason = `Input dispatching timed out (${window} (server) is not responding. Waited 5001ms for MotionEvent)`;
  log.system("I", "WindowManager", `ANR in Window{${window}}. Reason:${reason}`);
  log.system(
    "E",
    "ActivityManager",
    `ANR in ${process.name} (${front?.component})\nPID: ${process.pid}\nReason: ${reason}\nLoad: 0.9 / 0.6 / 0.4`,
  );
  device.systemWindows.focusAtAnr = display.frame().active?.title;
  const dismiss = (): void => {
    display.systemDialog = undefined;
  };
  const close = (): void => {
    dismiss();
    activities.kill(process.name);
  };
  display.systemDialog = {
    windowTitle: `Application Not Responding: ${process.name}`,
    title: `${front?.app.label} isn't responding`,
    message: "",
    buttons: [button("android:id/aerr_close", "Close app", close), button("android:id/aerr_wait", "Wait", dismiss)],
  };
  display.changed();
}

import { activityRecords, pidsOf } from "../../device/app.ts";
import { type Intent, startActivity } from "../../device/start.ts";
import { Failure } from "../../platform/failure.ts";
import { abortable, now, seconds, sleep } from "../../platform/time.ts";
import { launchTimeoutOf } from "../../workspace/config.ts";
import type { AppSession } from "../step/app-session.ts";

const ASK_EVERY_MS = 500;

/** On this level alone, the removal of an app's old task can kill the process that is just starting. */
export const KILLS_NEW_PROCESS_API = 34;

export type Started =
  | { status: "drawn" }
  | { status: "refused"; reason: string }
  /** Android killed the new process before any of the app's code ran. */
  | { status: "lost" };

/**
 * Sends the intent once, and waits for the first frame of whatever it brings to the front. Reading the screen would
 * not do: an app that keeps its splash screen has its views in the tree before it takes any touch.
 */
export async function startAndAwaitFrame(
  app: AppSession,
  intent: Intent,
  { mayBeLost = false } = {},
): Promise<Started> {
  const { device, signal, packageName, options } = app;
  const timeoutMs = launchTimeoutOf(options.project.config);
  const deadline = now() + timeoutMs;
  signal.throwIfAborted();
  const answer = await abortable(startActivity(device.shell, intent, timeoutMs), signal);
  if (answer.status === "refused") return answer;
  if (answer.status === "done") return { status: "drawn" };
  // An app that dies ends Android's wait. Only a process that never reported to the system leaves it waiting.
  if (mayBeLost && answer.status === "pending" && (await abortable(isGone(app), signal))) return { status: "lost" };

  options.progress(`Waiting for the first frame of ${packageName}`);
  for (;;) {
    const isLastTry = now() >= deadline;
    const records = await abortable(activityRecords(device.shell), signal);
    if (records.some(({ inFront, visible }) => inFront && visible)) return { status: "drawn" };
    if (isLastTry) break;
    await sleep(ASK_EVERY_MS, signal);
  }
  throw new Failure(
    "APP_LAUNCH_FAILED",
    `${packageName} was started, but drew no first frame in ${seconds(timeoutMs)}.`,
    {
      hint: "See in logcat.txt what it waits for, such as a development server. If it is only slow, raise `run.launchTimeoutMs`.",
    },
  );
}

/** The app has no process, or only one that something else has started since, with no Activity. */
async function isGone({ device, packageName }: AppSession): Promise<boolean> {
  const [pids, records] = await Promise.all([pidsOf(device.shell, packageName), activityRecords(device.shell)]);
  return pids?.length === 0 || !records.some((record) => record.packageName === packageName);
}

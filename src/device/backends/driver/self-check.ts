import { abortable, now, sleep } from "../../../platform/time.ts";
import { foreground, pidsOf } from "../../app.ts";
import type { DeviceConnection } from "../../connection.ts";
import { type Component, isActivity, parseComponent } from "../../parse/activities.ts";
import { focusedWindow } from "../../windows.ts";
import type { Conversation } from "./conversation.ts";
import type { Look } from "./protocol.ts";

/** The app is being launched meanwhile, so two true answers can differ. Only a difference that lasts this long counts. */
const AGREE_WITHIN_MS = 2_000;
const LEAST_TRIES = 3;
const RETRY_MS = 30;
const READ_TIMEOUT_MS = 16_000;

/** What Android's own commands say. */
export interface Reference {
  front: Component | undefined;
  /** The processes of the package that the driver was asked about. */
  pids: number[] | undefined;
}

/** How a look differs from what Android's own commands say, if it does. */
export function disagreement(look: Look, { front, pids }: Reference): string | undefined {
  const seen = parseComponent(look.activity ?? "");
  if (look.problem === "failed") return `it cannot read the screen (${look.message})`;
  // dumpsys names no Activity while the one in front is still starting.
  if (front && (seen?.packageName !== front.packageName || !isActivity(front, seen.activity)))
    return `it sees ${seen?.activity ?? "no Activity"} in front, but dumpsys says ${front.activity}`;
  if (!seen) return "it sees no Activity in front";
  if (pids && pids.toSorted((a, b) => a - b).join() !== look.pids?.join())
    return `it finds the processes [${look.pids ?? ""}], but pidof says [${pids}]`;
  return look.problem === "no-window" || look.problem === "changing" ? "it finds no window" : undefined;
}

/** Says what is wrong with a driver that has just started. `earlier` is what was in front while it did. */
export async function selfCheck(
  { shell, facts, signal }: DeviceConnection,
  conversation: Conversation,
  earlier: Component | undefined,
): Promise<string | undefined> {
  const deadline = now() + AGREE_WITHIN_MS;
  let packageName = earlier?.packageName;
  for (let tries = 1; ; tries++) {
    const [look, { foreground: front }, pids] = await Promise.all([
      abortable(conversation.ask("read", { package: packageName }, READ_TIMEOUT_MS), signal),
      foreground(shell),
      packageName ? pidsOf(shell, packageName) : undefined,
    ]);
    if (!look?.ok) return look?.message ?? conversation.fatal?.message ?? "it did not answer";
    const problem = disagreement(look, { front, pids });
    if (!problem) return undefined;
    if (tries >= LEAST_TRIES && now() >= deadline) {
      // A dark screen, or an app that is slow to draw, has no window for anybody.
      const nothingToSee = look.problem === "no-window" && !(await focusedWindow(shell, (await facts).api));
      return nothingToSee ? undefined : problem;
    }
    packageName = front?.packageName ?? packageName;
    await sleep(RETRY_MS, signal);
  }
}

import { Failure } from "../../../platform/failure.ts";
import { now, sleep } from "../../../platform/time.ts";
import type { Point } from "../../../screen/tree.ts";
import type { Shell } from "../../adb/shell.ts";
import { DOUBLE_TAP_MS, DRAG_HOLD_MS, INPUT_REFUSED_HINT, type Input, type Stroke } from "../backend.ts";
import { shellKeys } from "../shell-input.ts";
import type { Reply } from "./protocol.ts";

const SAMPLE_MS = 16;

const DOUBLE_TAP_GAP_MS = DOUBLE_TAP_MS.least * 1.5;

/** Android measures a finger's speed over its last 100 ms, so a list does not glide on if the finger has stopped for longer. */
const PAUSE_BEFORE_LIFT_MS = 128;

export type Send = (command: "input" | "gesture", payload: object, durationMs?: number) => Promise<Reply["fields"]>;

/** The helper plays samples as they are given, without filling in between. */
export function touchPlan({ from, to, durationMs, style }: Stroke): { durationMs: number } & Record<string, unknown> {
  const before = style === "drag" ? DRAG_HOLD_MS : 0;
  const total = before + durationMs + (style === "fling" ? 0 : PAUSE_BEFORE_LIFT_MS);
  const offsets = Array.from({ length: Math.ceil(total / SAMPLE_MS) }, (_, at) => at * SAMPLE_MS);
  const samples = [...offsets, total].map((offsetMs) => {
    const share = Math.min(1, Math.max(0, (offsetMs - before) / durationMs));
    return {
      offsetMs,
      x: Math.round(from.x + (to.x - from.x) * share),
      y: Math.round(from.y + (to.y - from.y) * share),
    };
  });
  return { kind: "swipe", durationMs: total, pointers: [{ pointerId: 0, samples }] };
}

export function residentInput(send: Send, shell: Shell): Input {
  const act = async (...request: Parameters<Send>): Promise<void> => {
    const { ok, message } = await send(...request);
    if (ok === "true") return;
    throw new Failure("INPUT_UNAVAILABLE", `The device refused the input: ${message}.`, {
      hint: INPUT_REFUSED_HINT,
    });
  };
  const tap = ({ x, y }: Point): Promise<void> => act("input", { kind: "tap", x, y });
  const stroke = (wanted: Stroke): Promise<void> => {
    const plan = touchPlan(wanted);
    return act("gesture", plan, plan.durationMs);
  };
  return {
    tap,
    async doubleTap(point) {
      const timedTap = async (): Promise<{ sent: number; answered: number }> => {
        const sent = now();
        await tap(point);
        return { sent, answered: now() };
      };
      const first = await timedTap();
      await sleep(DOUBLE_TAP_GAP_MS);
      const second = await timedTap();
      // The helper waits for the display before and after each tap, and only two of those four waits lie between the taps.
      return Math.max(second.sent - first.sent, second.answered - first.answered) <= DOUBLE_TAP_MS.most;
    },
    press: (point, durationMs) => stroke({ from: point, to: point, durationMs, style: "fling" }),
    stroke,
    key: (keyCode) => act("input", { kind: "key", keyCode }),
    // The helper takes a connection for each key and has no Shift, so for several keys `input` is faster and complete.
    ...shellKeys(shell),
    replaceText: async (text, point) => (await send("input", { kind: "fill", ...point, text })).ok === "true",
    tapsToReplace: true,
  };
}

import { Failure } from "../../../platform/failure.ts";
import { now, sleep } from "../../../platform/time.ts";
import type { Point } from "../../../screen/tree.ts";
import type { Shell } from "../../adb/shell.ts";
import { DOUBLE_TAP_MS, INPUT_REFUSED_HINT, type Input, type Stroke } from "../backend.ts";
import { DOUBLE_TAP_GAP_MS, fingerPath, pinchPaths } from "../finger.ts";
import { shellKeys } from "../shell-input.ts";
import type { Reply } from "./protocol.ts";

export type Send = (command: "input" | "gesture", payload: object, durationMs?: number) => Promise<Reply["fields"]>;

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
    const samples = fingerPath(wanted);
    const durationMs = samples.at(-1)?.offsetMs;
    return act("gesture", { kind: "swipe", durationMs, pointers: [{ pointerId: 0, samples }] }, durationMs);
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
    pinch(pinch) {
      const pointers = pinchPaths(pinch).map((samples, pointerId) => ({ pointerId, samples }));
      const durationMs = pointers[0]?.samples.at(-1)?.offsetMs;
      return act("gesture", { kind: "transform", durationMs, pointers }, durationMs);
    },
    key: (keyCode) => act("input", { kind: "key", keyCode }),
    // The helper takes a connection for each key and has no Shift, so for several keys `input` is faster and complete.
    ...shellKeys(shell),
    replaceText: async (text, point) => (await send("input", { kind: "fill", ...point, text })).ok === "true",
    tapsToReplace: true,
  };
}

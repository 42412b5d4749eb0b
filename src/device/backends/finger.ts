import { DOUBLE_TAP_MS, DRAG_HOLD_MS, type Stroke } from "./backend.ts";

const SAMPLE_MS = 16;

export const DOUBLE_TAP_GAP_MS: number = DOUBLE_TAP_MS.least * 1.5;

/** Android measures a finger's speed over its last 100 ms, so a list does not glide on if the finger has stopped for longer. */
const PAUSE_BEFORE_LIFT_MS = 128;

/** Where the finger is in each frame, for a backend that plays the points as they are given. It lifts at the last. */
export function fingerPath({ from, to, durationMs, style }: Stroke): { offsetMs: number; x: number; y: number }[] {
  const before = style === "drag" ? DRAG_HOLD_MS : 0;
  const total = before + durationMs + (style === "fling" ? 0 : PAUSE_BEFORE_LIFT_MS);
  const offsets = Array.from({ length: Math.ceil(total / SAMPLE_MS) }, (_, at) => at * SAMPLE_MS);
  return [...offsets, total].map((offsetMs) => {
    const share = Math.min(1, Math.max(0, (offsetMs - before) / durationMs));
    return {
      offsetMs,
      x: Math.round(from.x + (to.x - from.x) * share),
      y: Math.round(from.y + (to.y - from.y) * share),
    };
  });
}

import { DOUBLE_TAP_MS, DRAG_HOLD_MS, type Pinch, type Stroke } from "./backend.ts";

const SAMPLE_MS = 16;

export const DOUBLE_TAP_GAP_MS: number = DOUBLE_TAP_MS.least * 1.5;

/**
 * Android measures a finger's speed over its last 100 ms, so a list does not glide on if the finger has stopped for longer.
 * It also guesses up to 8 ms ahead of the last move.
 */
const PAUSE_BEFORE_LIFT_MS = 112;

type FingerPath = { offsetMs: number; x: number; y: number }[];

/** The paths of both fingers, at the same times. They stop before they lift, so that a map does not glide on. */
export function pinchPaths({ from, to, durationMs }: Pinch): [FingerPath, FingerPath] {
  const pathOf = (finger: 0 | 1): FingerPath =>
    fingerPath({ from: from[finger], to: to[finger], durationMs, style: "scroll" });
  return [pathOf(0), pathOf(1)];
}

/** Where the finger is in each frame, for a backend that plays the points as they are given. It lifts at the last. */
export function fingerPath({ from, to, durationMs, style }: Stroke): FingerPath {
  const before = style === "drag" ? DRAG_HOLD_MS : 0;
  const total = before + durationMs + (style === "fling" ? 0 : PAUSE_BEFORE_LIFT_MS);
  const offsets = Array.from({ length: Math.ceil(total / SAMPLE_MS) }, (_, at) => at * SAMPLE_MS);
  const times = new Set([...offsets, before + durationMs, total].sort((a, b) => a - b));
  return [...times].map((offsetMs) => {
    const share = Math.min(1, Math.max(0, (offsetMs - before) / durationMs));
    return {
      offsetMs,
      x: Math.round(from.x + (to.x - from.x) * share),
      y: Math.round(from.y + (to.y - from.y) * share),
    };
  });
}

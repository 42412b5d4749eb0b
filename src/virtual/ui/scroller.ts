import { Motion } from "./motion.ts";

// The constants of Android's OverScroller, at 420 dpi.
const FRICTION = 0.015 * 9.80665 * 39.37 * 420 * 0.84;
const DECELERATION = Math.log(0.78) / Math.log(0.9);
const INFLEXION = 0.35;
const MAX_VELOCITY = 21_000;

/** How long EdgeEffect's spring takes to undo a large stretch. Android fixes that time, so no seed varies it. */
export const STRETCH_MS = 380;

/** OverScroller's spline is a Bézier curve. These are its two inner points, in shares of the time and of the distance. */
const SPLINE = { time: [INFLEXION / 2, INFLEXION], distance: [0.5, 1] } as const;

/** Given a share of one of the spline's two measures, the share of the other. */
function alongSpline(given: keyof typeof SPLINE, share: number): number {
  const at = (measure: keyof typeof SPLINE, x: number): number =>
    3 * x * (1 - x) * ((1 - x) * SPLINE[measure][0] + x * SPLINE[measure][1]) + x ** 3;
  let x = 0.5;
  for (let step = 0.25; step > 1e-7; step /= 2) x += at(given, x) < share ? step : -step;
  return at(given === "time" ? "distance" : "time", x);
}

/** How far and how long an endless list glides. `velocity` is in pixels a second. */
export function glideOf(velocity: number): { distance: number; durationMs: number } {
  const spline = Math.log((INFLEXION * Math.min(MAX_VELOCITY, Math.abs(velocity))) / FRICTION) / (DECELERATION - 1);
  const distance = Math.sign(velocity) * FRICTION * Math.exp(DECELERATION * spline);
  return { distance, durationMs: 1000 * Math.exp(spline) };
}

/** A vertical scroll position that glides after a fling. */
export class Scroller {
  private position = 0;
  /** `timeShare` is how much of the whole glide's time passes before the list's end cuts it short. */
  private glide: { motion: Motion; distance: number; timeShare: number } | undefined;
  /** Runs until a stretch has sprung back. */
  private stretch: Motion | undefined;
  private isPulled = false;
  range = 0;

  constructor(
    private readonly animate: (ms: number) => Motion,
    /** From API 31 a list stretches when it is pushed past its end. No bounds change. */
    private readonly stretchMs = 0,
  ) {}

  get offset(): number {
    const { glide } = this;
    const glided = glide ? glide.distance * alongSpline("time", glide.motion.elapsed * glide.timeShare) : 0;
    return Math.round(this.clamp(this.position + glided));
  }

  get gliding(): boolean {
    return this.glide?.motion.running ?? false;
  }

  /** While this is false, a touch only stops the list. */
  get isAtRest(): boolean {
    return !this.gliding && !this.stretch?.running;
  }

  setRange(overflow: number): void {
    this.range = Math.max(0, overflow);
  }

  scrollBy(distance: number): void {
    const wanted = this.offset + distance;
    this.position = this.clamp(wanted);
    this.isPulled = this.range > 0 && wanted !== this.position;
    this.glide = this.stretch = undefined;
  }

  /** The finger lifts. `velocity` is in pixels a second, and 0 if that is too slow for a fling. */
  release(velocity: number): void {
    const { distance, durationMs } = glideOf(velocity);
    const room = this.clamp(this.position + distance) - this.position;
    const hitsEnd = Math.abs(distance - room) >= 1;
    const timeShare = hitsEnd ? alongSpline("distance", room / distance) : 1;
    const glideMs = room === 0 ? 0 : durationMs * timeShare;
    this.glide = glideMs > 0 ? { distance, timeShare, motion: this.animate(glideMs) } : undefined;
    const stretches = this.stretchMs > 0 && this.range > 0 && (hitsEnd || this.isPulled);
    if (stretches) this.stretch = new Motion((this.glide?.motion.durationMs ?? 0) + this.stretchMs);
  }

  private clamp(offset: number): number {
    return Math.max(0, Math.min(this.range, offset));
  }
}

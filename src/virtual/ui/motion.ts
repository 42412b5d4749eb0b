export const FRAME_MS = 16;

/** An animation that costs nothing until someone looks: its progress follows from the time. */
export class Motion {
  private readonly start = performance.now();

  constructor(readonly durationMs: number) {}

  get running(): boolean {
    return performance.now() < this.start + this.durationMs;
  }

  /** The share of its time that has passed. */
  get elapsed(): number {
    return Math.min(1, (performance.now() - this.start) / this.durationMs);
  }

  /** From 0 to 1, slowing towards the end. */
  get progress(): number {
    return 1 - (1 - this.elapsed) ** 2;
  }

  /** What is left of `distance`: a pixel at least, until the motion ends. */
  remaining(distance: number): number {
    return this.running ? Math.ceil(distance * (1 - this.progress)) : 0;
  }
}

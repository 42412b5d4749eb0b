import type { ScreenSample } from "../../device/screen/sample.ts";
import type { NotYet } from "./not-yet.ts";
import type { Timeline } from "./timeline.ts";

/** One expectation, as the rules see it. `expectations/` makes one for each type. */
export interface Check {
  /**
   * Where it shows. Only the `tree` shows what the app has drawn, so only that can be proof. An Activity comes before
   * the redraw, and so may `events` such as log lines, which also cannot be taken back once they have come.
   */
  showsIn: "tree" | "foreground" | "events";
  /** It says that something is not there. */
  isAbsence: boolean;
  /** Its answer depends on how many elements there are, or on their order. */
  needsSettle?: boolean;
  /** As the Journey gives it, if it does. */
  timeoutMs: number | undefined;
  /** Why it does not hold now, if it does not. */
  problem(seen: Timeline): NotYet | undefined;
  /** When the event came that has met it. It is then no proof, even where an element would have been. */
  cameAt?(): number | undefined;
  /** A note for the report, where it holds but the tree leaves room for doubt. */
  doubt?(sample: ScreenSample): string | undefined;
  /** For the end of a run: it held in `met`, and no longer does in `final`. Does the screen now say otherwise? */
  isContradicted?(met: ScreenSample, final: ScreenSample): boolean;
}

import { TouchWithheld } from "../../device/backends/backend.ts";
import { Failure } from "../../platform/failure.ts";
import { count } from "../../platform/text.ts";
import { describeLocator } from "../../screen/locate.ts";
import type { Screen } from "../../screen/screen.ts";
import { nearMisses, nearness } from "../../screen/suggest.ts";
import { NotYet } from "../rules/not-yet.ts";
import { NO_SWIPES, nextMove } from "../rules/scroll.ts";
import { readyPastKeyboard } from "../step/await-ready.ts";
import type { Runner } from "./runner.ts";
import { stroke } from "./touch/stroke.ts";

export const scrollTo: Runner<"scrollTo"> = async (run) => {
  const { step } = run;
  const { locator, direction, durationMs, maxSwipes } = step;
  const limitMs = run.app.timeoutMs;
  let scroll = NO_SWIPES;
  let nearest: Screen | undefined;
  for (;;) {
    run.report.scroll = { swipesUsed: scroll.swipes, maxSwipes };
    let waitingSince: number | undefined;
    const { seen, move } = await readyPastKeyboard(run, (seen) => {
      waitingSince ??= seen.latest.readUntil;
      const move = nextMove(seen, step, scroll, { ms: seen.latest.readUntil - waitingSince, limitMs });
      return move instanceof NotYet ? move : { seen, move };
    });
    if (move.next === "stop") return;
    // The element may have gone by under another spelling, as a button's text does that Android shows in capitals.
    const { screen } = seen.latest;
    if (!nearest || nearness(screen, locator) >= nearness(nearest, locator)) nearest = screen;
    if (move.next === "give up") {
      const message = `${describeLocator(locator)} did not come into reach in ${count(scroll.swipes, "swipe")} ${direction}: ${move.why}.`;
      if (step.optional) return run.note(message);
      const candidates = nearMisses(nearest, locator);
      throw new Failure("SCROLL_TARGET_NOT_FOUND", message, { details: { candidates } });
    }
    try {
      await stroke(run, seen, move.path, {
        durationMs,
        style: "scroll",
        bounds: move.container?.bounds,
        node: move.row,
      });
      scroll = move.scroll;
    } catch (error) {
      // The list was still moving, so it is read again.
      if (!(error instanceof TouchWithheld)) throw error;
    }
  }
};

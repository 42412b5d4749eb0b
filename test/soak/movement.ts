// Adds to the device's events what moved around them, which the judge cannot tell from the trace alone:
//   movingBy     how many pixels the subject of an input or a screenshot was from standing still
//   seenGliding  a gesture began on something that was moving at the last read, or with no read since the last one
//   aimedAt      the control that the last read showed at a tap's point, if it had moved away when the tap landed
//   shifted      the first read after a tap showed that control elsewhere
import { contains, flatten, isClickable, labelOf } from "../../src/virtual/ui/view.ts";
import { KEY } from "./script.ts";

const controlsOf = (frame) =>
  (frame?.active ? flatten(frame.active.root) : [])
    .filter(({ view }) => isClickable(view))
    .map((placed) => ({ ...placed, id: placed.view.id?.replace(/.*:id\//, ""), label: labelOf(placed) }));

const findAgain = (frame, { id, label }) => controlsOf(frame).find((each) => each.id === id && each.label === label);

export function measureMovement({ display }) {
  let lastRead;
  let lastTap;
  let readSinceSwipe = false;
  const hasLeft = (control, { x, y }) => {
    const now = control && findAgain(display.frame(), control);
    return now !== undefined && !contains(now.shown, x, y);
  };

  function measureTap(event) {
    const aimed = controlsOf(lastRead).findLast(({ shown }) => contains(shown, event.x, event.y));
    lastTap = { event, aimed };
    if (hasLeft(aimed, event)) event.aimedAt = { id: aimed.id, label: aimed.label };
    // A movement that began after the last read could not be known.
    const now = aimed?.moving && findAgain(display.frame(), aimed);
    if (now) event.movingBy = Math.hypot(aimed.box.left - now.box.left, aimed.box.top - now.box.top);
  }

  // The device also calls a list `moving` while the screen has yet to redraw, which no read can show.
  function measureSwipe(event) {
    event.seenGliding = event.moving && (!readSinceSwipe || controlsOf(lastRead).some(({ moving }) => moving));
    readSinceSwipe = false;
  }

  return (event) => {
    if (event.kind === "read") {
      lastRead = event.via === "driver" ? display.restingFrame() : display.frame();
      readSinceSwipe = true;
      if (lastTap && hasLeft(lastTap.aimed, lastTap.event)) lastTap.event.shifted = true;
      lastTap = undefined;
    } else if (event.kind === "tap") measureTap(event);
    else if (["swipe", "drag", "longPress"].includes(event.kind)) measureSwipe(event);
    else if (event.keyCode === KEY.back) event.movingBy = display.keyboard.remaining;
    else if (event.kind === "screenshot") event.movingBy = display.frame().active?.root.box.left;
  };
}

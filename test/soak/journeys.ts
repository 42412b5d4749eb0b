// The Journeys that the soak starts from. Beside `steps`, one may have:
//   launch    the starting state, or a function that draws it from a random source
//   goal      what must be so on the device after a pass: texts and fields by id, or a part of its truth
//   catches   the planted bugs that it must fail on, with the failure's code
//   faults    conditions that it needs; `favours` those that make it hard; `avoids` those that would change its verdict
//   app       something more that the app does in this Journey, on an event of the device
//   files     more files of the project
//   prompt    the app answers each click in one go, so it passes without its expectations too
//   alone     no Journey may follow it: it leaves the device turned, excuses an exit 3, or could take the next one's input
//   endsHere  no step may follow it: it is false only on a run's final screen
import { FALSE_JOURNEYS } from "./false-journeys.ts";
import { FALSE_SCROLL_JOURNEYS, TRUE_SCROLL_JOURNEYS } from "./scroll-journeys.ts";
import { TRUE_JOURNEYS } from "./true-journeys.ts";
import { TRUE_TYPING_JOURNEYS } from "./typing-journeys.ts";
import { FALSE_WINDOW_JOURNEYS, TRUE_WINDOW_JOURNEYS } from "./window-journeys.ts";

export const withDefaults = (journey) => ({ catches: {}, favours: [], faults: [], avoids: [], ...journey });

const ALL_TRUE = { ...TRUE_JOURNEYS, ...TRUE_SCROLL_JOURNEYS, ...TRUE_TYPING_JOURNEYS, ...TRUE_WINDOW_JOURNEYS };

export const JOURNEYS = Object.entries({
  ...ALL_TRUE,
  ...FALSE_JOURNEYS,
  ...FALSE_SCROLL_JOURNEYS,
  ...FALSE_WINDOW_JOURNEYS,
}).map(([name, journey]) => withDefaults({ name, isTrue: name in ALL_TRUE, ...journey }));

import { looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import { formatRect } from "../../screen/rect.ts";
import { structureKey } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Timeline } from "./timeline.ts";

/** How often each element's words have changed with no action in between. */
export type Ticks = ReadonlyMap<string, number>;

/** One change may be the last action's result. An element that changes again does so by itself. */
const TICKING_FROM = 2;

/** A clock may not tick in the few samples before an action, so one is also known by its look: 12:05, 9 s, 40%. */
const CLOCK = /\p{Nd}:\p{Nd}{2}|\p{Nd}\s?(%|(s|secs?|seconds?)\b)/u;

const wordsOf = ({ text = "", contentDescription = "" }: UiNode): string => `${text}\n${contentDescription}`;
const stateOf = ({ enabled, focused, selected, checked }: UiNode): string =>
  [enabled, focused, selected, checked].join();
const keyOf = ({ className, resourceId, bounds }: UiNode): string => `${className} ${resourceId} ${bounds.top}`;

/** The elements of two samples side by side, if both have the same structure. */
function pairOff(a: ScreenSample, b: ScreenSample): [UiNode, UiNode][] | undefined {
  if (structureKey(a.screen) !== structureKey(b.screen)) return undefined;
  return a.screen.nodes.map((node, at) => [node, b.screen.nodes[at] ?? node]);
}

export function countTicks(previous: Timeline | undefined, sample: ScreenSample, unbroken: boolean): Ticks {
  if (previous?.latest.foreground.activity !== sample.foreground.activity) return new Map();
  if (!unbroken) return new Map([...previous.ticks].filter(([, times]) => times >= TICKING_FROM));
  if (looksSame(previous.latest, sample)) return previous.ticks;
  const ticks = new Map(previous.ticks);
  for (const [then, now] of pairOff(previous.latest, sample) ?? []) {
    if (wordsOf(then) !== wordsOf(now)) ticks.set(keyOf(now), (previous.ticks.get(keyOf(now)) ?? 0) + 1);
  }
  return ticks;
}

/** Whether `now` differs from `then` by more than elements that change by themselves. */
export function hasChanged(then: ScreenSample, now: ScreenSample, ticks: Ticks): boolean {
  if (looksSame(then, now)) return false;
  const pairs = pairOff(then, now);
  if (!pairs || then.foreground.activity !== now.foreground.activity) return true;
  if (!then.screen.keyboard !== !now.screen.keyboard) return true;
  return pairs.some(([old, node]) => {
    if (stateOf(old) !== stateOf(node)) return true;
    if (wordsOf(old) === wordsOf(node)) return formatRect(old.bounds) !== formatRect(node.bounds);
    return (ticks.get(keyOf(old)) ?? 0) < TICKING_FROM && !isClock(wordsOf(old), wordsOf(node));
  });
}

function isClock(then: string, now: string): boolean {
  return CLOCK.test(then) && then.replace(/\p{Nd}+/gu, "0") === now.replace(/\p{Nd}+/gu, "0");
}

/** Android names a new Activity before it draws. Until then the tree is the last one's, give or take a ticking text. */
export function showsLeftWindow(last: ScreenSample, next: ScreenSample): boolean {
  if (last.foreground.activity === next.foreground.activity) return false;
  const pairs = pairOff(last, next);
  return !!pairs && pairs.filter(([then, now]) => wordsOf(then) !== wordsOf(now)).length <= 1;
}

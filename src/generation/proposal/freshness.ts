import { definitionOf, type Step } from "../../journey/step-schema.ts";
import { touchedBy } from "../../journey/steps.ts";
import type { Failure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { apart, type ScreenSample } from "../../replay/index.ts";
import { type Element, screenFromLayout } from "../../screen/layout.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { holds } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Attached } from "../engine/attach.ts";
import { nextSample } from "../engine/look.ts";
import { stale } from "./refusal.ts";
import { maskedLayout, type Snapshot } from "./snapshot.ts";
import { editsFocusedField, fieldFor, nodeFor } from "./targets.ts";

/** A clock that shows seconds changes within this time. */
const TICK_MS = 1_150;
const TICK_POLL_MS = 100;

/** Which texts must be as in the snapshot. An action that the user approves needs the whole screen that they saw. */
type Scope = "targets" | "everyText";

/** An element of the snapshot, and the live one in its place. */
interface Pair {
  was: Element;
  now: Element;
}

function changed(what: string): Failure {
  return stale(`The screen has changed since the snapshot: ${what}.`);
}

function flatten(layout: readonly Element[], into: Element[] = []): Element[] {
  for (const element of layout) {
    into.push(element);
    flatten(element.children, into);
  }
  return into;
}

const wordsOf = ({ text, contentDescription }: Element): string => [text, contentDescription].filter(Boolean).join(" ");
const stateOf = ({ enabled, checked, selected }: Element): string => `${enabled} ${checked} ${selected}`;
const shapeOf = ({ className, resourceId, children }: Element): string =>
  `${className} ${resourceId} ${children.length}`;

/** Compares the live screen with the snapshot that a proposal is bound to, element by element. */
export class Freshness {
  readonly #attached: Attached;
  readonly #snapshot: Snapshot;
  readonly #elements: Element[];
  #paired: { screen: Screen; pairs: Pair[] } | undefined;
  /** The ids of the elements whose text keeps changing by itself. */
  readonly clocks: Set<string>;

  constructor(attached: Attached, snapshot: Snapshot, clocks: readonly string[] = []) {
    this.#attached = attached;
    this.#snapshot = snapshot;
    this.#elements = flatten(snapshot.layout);
    this.clocks = new Set(clocks);
  }

  /** Fails unless the Activity, the tree's structure, the step's targets and the texts in `scope` are as they were. */
  check(sample: ScreenSample, step: Step, scope: Scope): void {
    const [first] = this.#changedTexts(sample, step, scope);
    if (!first) return;
    const shown = (element: Element): string => quote(shorten(wordsOf(element), 80));
    throw changed(`${shown(first.was)} now reads ${shown(first.now)}`);
  }

  /** As `check`, but it first watches a changed text: one that changes again is a clock. Gives the last sample. */
  async checkAllowingClocks(first: ScreenSample, step: Step, scope: Scope): Promise<ScreenSample> {
    // An approved action is checked again later, in one sample, so every clock must be known by then.
    const shortestMs = scope === "everyText" ? TICK_MS : 0;
    const changedTo = new Map<string, string>();
    for (let sample = first; ; sample = await nextSample(this.#attached.app, TICK_POLL_MS)) {
      for (const { was, now } of this.#pairs(sample)) {
        if (wordsOf(now) === (changedTo.get(now.id) ?? wordsOf(was))) continue;
        if (changedTo.has(now.id)) this.clocks.add(now.id);
        changedTo.set(now.id, wordsOf(now));
      }
      const watchedMs = apart(first, sample);
      if (this.#changedTexts(sample, step, scope).length === 0) {
        if (watchedMs >= shortestMs) return sample;
      } else if (watchedMs >= 2 * TICK_MS) this.check(sample, step, scope);
    }
  }

  /** In the order of the screen's nodes. Fails if the two trees differ in more than texts, states and places. */
  #pairs({ foreground, screen }: ScreenSample): Pair[] {
    const { activity, viewport } = this.#snapshot;
    if (foreground.activity !== activity) throw changed(`${foreground.activity} is in front, not ${activity}`);
    if (screen.tree.display.width !== viewport.width) throw changed("the display has turned");
    if (this.#paired?.screen === screen) return this.#paired.pairs;
    const { secrets } = this.#attached.variables;
    const live = flatten(maskedLayout(screen, secrets));
    const pairs = this.#elements.flatMap((was, index) => {
      const now = live[index];
      return now && secrets.mask(shapeOf(now)) === secrets.mask(shapeOf(was)) ? [{ was, now }] : [];
    });
    if (pairs.length !== Math.max(live.length, this.#elements.length)) throw changed("elements have come or gone");
    this.#paired = { screen, pairs };
    return pairs;
  }

  #changedTexts(sample: ScreenSample, step: Step, scope: Scope): Pair[] {
    const pairs = this.#pairs(sample);
    const inTargets = new Set<Element>();
    for (const node of this.#targets(sample.screen, step)) {
      // A target under the keyboard is in no snapshot.
      const pair = pairs[sample.screen.nodes.indexOf(node)];
      if (!pair) continue;
      checkTarget(pair);
      for (const element of pair.now.scrollable ? [pair.now] : flatten([pair.now])) inTargets.add(element);
    }
    if (scope === "everyText" && pairs.some(({ was, now }) => was.checked !== now.checked)) {
      throw changed("a switch or checkbox was toggled");
    }
    const { secrets } = this.#attached.variables;
    return pairs.filter(({ was, now }) => {
      if ((scope === "targets" && !inTargets.has(now)) || this.clocks.has(now.id)) return false;
      // The proposal may have made a secret of a text that the snapshot still shows unmasked.
      return wordsOf(now) !== wordsOf(was) && wordsOf(now) !== secrets.mask(wordsOf(was));
    });
  }

  #targets(screen: Screen, step: Step): UiNode[] {
    if (editsFocusedField(step)) return [fieldFor(screen, undefined) ?? []].flat();
    const pointedAt = "at" in step && step.at ? (definitionOf(step).mayPress?.(step, screen) ?? []) : [];
    const named = touchedBy(step).flatMap(({ locator }) => {
      const node = nodeFor(screen, locator);
      if (node) return [node];
      const { layout, foregroundPackageName, viewport } = this.#snapshot;
      const then = screenFromLayout(layout, foregroundPackageName, viewport);
      if (locate(then, this.#attached.variables.secrets.maskData(locator)).status !== "found") return [];
      throw changed(`${describeLocator(locator)} no longer finds its element`);
    });
    return [...named, ...pointedAt.filter((node) => node !== undefined)];
  }
}

function checkTarget({ was, now }: Pair): void {
  if (was.bounds && now.center && !holds(was.bounds, now.center)) throw changed("the target has moved");
  if (stateOf(was) !== stateOf(now) || (now.editable && was.focused !== now.focused)) {
    throw changed("the target's state is another");
  }
}

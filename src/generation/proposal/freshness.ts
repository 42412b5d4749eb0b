import type { Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { sleep } from "../../platform/time.ts";
import type { AppSession } from "../../replay/index.ts";
import { apart, type ScreenSample } from "../../replay/index.ts";
import { type Element, screenFromLayout } from "../../screen/layout.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { holds } from "../../screen/rect.ts";
import type { UiNode } from "../../screen/tree.ts";
import { maskedLayout, type Snapshot } from "./snapshot.ts";
import { fieldFor, nodeFor, touchedBy } from "./targets.ts";

/** A clock that shows seconds changes within this time. */
const TICK_MS = 1_150;
/** How often to look for one. */
const TICK_POLL_MS = 100;

function stale(change: string): Failure {
  return new Failure("SNAPSHOT_STALE", `The screen has changed since the snapshot: ${change}.`);
}

/** A failure before the device was touched says that the proposal does not fit, and leaves the session usable. */
export function asRefusal(failure: Failure): Failure {
  const { code, message, hint, details } = failure;
  if (/^(APP_CRASHED|ACTIVITY_BEFORE_MISMATCH)$/.test(code)) return new Failure("SNAPSHOT_STALE", message, { details });
  if (/^(LOCATOR_|ACTION_FAILED)/.test(code)) return new Failure("ACTION_UNSUPPORTED", message, { hint, details });
  return failure;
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
const shapeOf = (elements: readonly Element[]): string =>
  elements.map(({ className, resourceId, children }) => `${className} ${resourceId} ${children.length}`).join("\n");

/** Compares the live screen with the snapshot that a proposal is bound to, element by element. */
export class Freshness {
  readonly #app: AppSession;
  readonly #snapshot: Snapshot;
  readonly #then: Element[];
  #last: { screen: ScreenSample["screen"]; elements: Element[] } | undefined;
  /** The ids of the elements whose text keeps changing by itself. */
  readonly ticking: Set<string>;

  constructor(app: AppSession, snapshot: Snapshot, ticking: readonly string[] = []) {
    this.#app = app;
    this.#snapshot = snapshot;
    this.#then = flatten(snapshot.layout);
    this.ticking = new Set(ticking);
  }

  /** Fails unless the Activity, the structure and the targets are as they were; with `allText`, every still text too. */
  check(sample: ScreenSample, step: Step, allText: boolean): void {
    const [changed] = this.#changedTexts(sample, step, allText);
    if (!changed) return;
    const [then, now] = changed.map((element) => quote(shorten(wordsOf(element), 80)));
    throw stale(`${then} now reads ${now}`);
  }

  /**
   * As `check`, but first finds out which changed texts are clocks: those that change twice. With `allText` it waits
   * out a whole tick, so that a later check knows every clock. Gives the last sample.
   */
  async checkPatiently(first: ScreenSample, step: Step, allText: boolean): Promise<ScreenSample> {
    const changes = new Map<string, { words: string; times: number }>();
    const { watch, signal } = this.#app;
    for (let sample = first; ; sample = await sleep(TICK_POLL_MS, signal).then(() => watch.read())) {
      const doubtful = this.#changedTexts(sample, step, allText).length > 0;
      if (!doubtful && !allText) return sample;
      for (const [index, element] of this.#elements(sample).entries()) {
        const last = changes.get(element.id) ?? { words: wordsOf(this.#then[index] as Element), times: 0 };
        const words = wordsOf(element);
        if (words === last.words) continue;
        changes.set(element.id, { words, times: last.times + 1 });
        if (last.times > 0) this.ticking.add(element.id);
      }
      const unexplained = this.#changedTexts(sample, step, allText).length > 0;
      if (apart(first, sample) < (unexplained ? 2 * TICK_MS : allText ? TICK_MS : 0)) continue;
      this.check(sample, step, allText);
      return sample;
    }
  }

  /** If nothing has moved since the snapshot, that was the first of the two reads which show a target to be still. */
  countAsRead(sample: ScreenSample): void {
    const places = (elements: Element[]): string => JSON.stringify(elements.map(({ bounds }) => bounds));
    const age = Date.now() - Date.parse(this.#snapshot.capturedAt);
    if (age <= 0 || places(this.#elements(sample)) !== places(this.#then)) return;
    const { watch } = this.#app;
    watch.recent = [{ ...sample, readFrom: sample.readFrom - age, readUntil: sample.readUntil - age }, ...watch.recent];
  }

  /** The sample's elements, which pair off with the snapshot's. */
  #elements(sample: ScreenSample): Element[] {
    const { activity, viewport } = this.#snapshot;
    if (sample.foreground.activity !== activity)
      throw stale(`${sample.foreground.activity} is in front, not ${activity}`);
    if (sample.screen.tree.display.width !== viewport.width) throw stale("the display has turned");
    if (this.#last?.screen === sample.screen) return this.#last.elements;
    const elements = flatten(maskedLayout(this.#app, sample));
    if (shapeOf(elements) !== shapeOf(this.#then)) throw stale("elements have come or gone");
    this.#last = { screen: sample.screen, elements };
    return elements;
  }

  #changedTexts(sample: ScreenSample, step: Step, allText: boolean): [then: Element, now: Element][] {
    const now = this.#elements(sample);
    const targets = this.#targets(sample, step).flatMap((node) => {
      const index = sample.screen.nodes.indexOf(node);
      const [then, element] = [this.#then[index], now[index]];
      // One under the keyboard is in no snapshot.
      if (!then || !element) return [];
      const moved = then.bounds && element.center && !holds(then.bounds, element.center);
      if (moved) throw stale("the target has moved");
      if (stateOf(then) !== stateOf(element) || (node.editable && then.focused !== element.focused)) {
        throw stale("the target's state is another");
      }
      return element.scrollable ? [element] : flatten([element]);
    });
    const watched = new Set(allText ? now : targets);
    return now.flatMap((element, index): [Element, Element][] => {
      const then = this.#then[index] as Element;
      if (!watched.has(element)) return [];
      if (allText && then.checked !== element.checked) throw stale("a switch or checkbox was toggled");
      // The proposal may have made a secret of something that the snapshot shows.
      const same = [wordsOf(then), this.#app.secrets.mask(wordsOf(then))].includes(wordsOf(element));
      return same || this.ticking.has(element.id) ? [] : [[then, element]];
    });
  }

  #targets({ screen }: ScreenSample, step: Step): UiNode[] {
    const typesBlindly = (step.action === "inputText" || step.action === "clearText") && !step.locator;
    if (typesBlindly) return [fieldFor(screen, undefined) ?? []].flat();
    return touchedBy(step).flatMap((locator) => {
      const node = nodeFor(screen, locator);
      if (node) return [node];
      const { layout, foregroundPackageName, viewport } = this.#snapshot;
      const then = screenFromLayout(layout, foregroundPackageName, viewport);
      if (locate(then, this.#app.secrets.maskData(locator)).status !== "found") return [];
      throw stale(`${describeLocator(locator)} no longer finds its element`);
    });
  }
}

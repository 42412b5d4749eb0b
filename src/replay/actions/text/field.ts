import type { ScreenSample } from "../../../device/screen/sample.ts";
import type { StepOf } from "../../../journey/step-schema.ts";
import { touchPoint } from "../../../screen/reach.ts";
import { focusedFields, type Screen } from "../../../screen/screen.ts";
import { candidateOf } from "../../../screen/suggest.ts";
import type { Point, UiNode } from "../../../screen/tree.ts";
import { moving, ready, readyTarget, type Target } from "../../rules/ready.ts";
import type { StepRun } from "../../step/step-run.ts";
import { NotYet, SETTLE_PATIENCE_MS, waitFor } from "../../step/wait.ts";

export interface Field {
  sample: ScreenSample;
  node: UiNode;
  /** Where it can be touched, unless it is covered. */
  point: Point | undefined;
}

/** A field gets this long to show what was sent before the lack of it counts. */
const READ_BACK_MS = 1_500;

export async function readyField(run: StepRun<StepOf<"inputText" | "clearText">>): Promise<Target | undefined> {
  const target = run.step.locator && (await readyTarget(run, run.step.locator));
  if (target) run.report.touch = { bounds: target.node.bounds, points: [target.point] };
  return target;
}

/** Waits for the one focused field. A `target` is tapped first, unless it has been or has the focus already. */
export async function focusField(run: StepRun, target: Target | undefined, tapped = false): Promise<Field> {
  const focusedBefore = target && focusedFields(target.sample.screen)[0];
  const mustTap = target && !(focusedBefore && isRelated(target.node, focusedBefore));
  if (target && mustTap && !tapped) await run.act(target.sample, (input) => input.tap(target.point));
  const look = (sample: ScreenSample): Field | NotYet => {
    const { screen } = sample;
    const [node, ...others] = focusedFields(screen);
    const unmet = (seen: string): NotYet =>
      new NotYet("ACTION_FAILED", "one focused text field", seen, {
        hint: "Give the step a `locator`, or click the field first.",
        candidates: () =>
          fieldsOf(screen)
            .slice(0, 5)
            .map((field) => candidateOf(screen, field)),
      });
    if (!node || others.length > 0) return unmet(node ? "several have focus" : "none has focus");
    if (mustTap && focusedBefore && sameField({ sample: target.sample, node: focusedBefore }, sample) === node) {
      return unmet("the focus is still on another field");
    }
    const reach = touchPoint(screen, node);
    const point = "point" in reach ? reach.point : undefined;
    const problem = moving(
      run.app.watch,
      "the focused field",
      (then) => focusedFields(then)[0] && [focusedFields(then)[0]?.bounds],
    );
    return problem ?? { sample, node, point };
  };
  // The tap may open a search screen of its own, so `activity.before` no longer binds.
  const field = await (mustTap ? waitFor(run.app.watch, run.app.timeoutMs, look) : ready(run, look));
  run.report.touch ??= { bounds: field.node.bounds, points: [] };
  return field;
}

export interface ReadBack {
  sample: ScreenSample;
  /** Undefined when the field has gone, with its screen. */
  node: UiNode | undefined;
  accepted: boolean;
}

/** Reads until the field's text is acceptable, or has had time to be. */
export function readBack(
  run: StepRun,
  field: Field,
  accepts: (node: UiNode, screen: Screen) => boolean,
): Promise<ReadBack> {
  const { watch } = run.app;
  let since: number | undefined;
  return waitFor(watch, Number.POSITIVE_INFINITY, (sample) => {
    since ??= sample.readFrom;
    const node = sameField(field, sample);
    const accepted = !!node && accepts(node, sample.screen);
    const waited = sample.readUntil - since;
    const settled = watch.rests(sample) && (!node || waited >= READ_BACK_MS);
    const done = accepted || settled || waited >= READ_BACK_MS + SETTLE_PATIENCE_MS;
    return done ? { sample, node, accepted } : new NotYet("ACTION_FAILED", "the typed text", "not there yet");
  });
}

export function fieldsOf({ nodes }: Screen): UiNode[] {
  return nodes.filter(({ editable }) => editable);
}

/** Finds a field again in a later sample: by its id, else by its place among its like, else by its focus. */
function sameField({ sample, node }: Pick<Field, "sample" | "node">, later: ScreenSample): UiNode | undefined {
  if (later.foreground.activity !== sample.foreground.activity) return undefined;
  const likeIt = ({ tree, packageName }: Screen): UiNode[] =>
    tree.windows
      .flatMap(({ nodes }) => nodes)
      .filter((other) => other.packageName === packageName && other.editable === node.editable)
      .filter((other) => other.resourceId === node.resourceId && other.className === node.className);
  const [then, now] = [likeIt(sample.screen), likeIt(later.screen)];
  return then.length === now.length ? now[then.indexOf(node)] : now.find(({ focused }) => focused);
}

/** A locator may name the field, its label inside it, or the box around it. */
function isRelated(a: UiNode, b: UiNode): boolean {
  const holds = (outer: UiNode, inner: UiNode | undefined): boolean =>
    !!inner && (inner === outer || holds(outer, inner.parent));
  return holds(a, b) || holds(b, a);
}

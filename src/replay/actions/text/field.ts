import type { ScreenSample } from "../../../device/screen/sample.ts";
import { fieldsNamedBy } from "../../../screen/fields.ts";
import type { Locator } from "../../../screen/locator-schema.ts";
import { touchPoint } from "../../../screen/reach.ts";
import { focusedFields, type Screen } from "../../../screen/screen.ts";
import { candidateOf } from "../../../screen/suggest.ts";
import type { Point, UiNode } from "../../../screen/tree.ts";
import { NotYet } from "../../rules/not-yet.ts";
import { moving, type Target } from "../../rules/ready.ts";
import { GIVE_UP_SETTLING_MS, isSettled } from "../../rules/settle.ts";
import type { Timeline } from "../../rules/timeline.ts";
import { ready, readyTarget } from "../../step/await-ready.ts";
import type { StepRun } from "../../step/step-run.ts";
import { waitFor, watchUntil } from "../../step/wait.ts";

export interface Field {
  seen: Timeline;
  node: UiNode;
  /** Where it can be touched, unless it is covered. */
  point: Point | undefined;
}

/** A field gets this long to show what was sent before the lack of it counts. */
const READ_BACK_MS = 1_500;
const MAX_CANDIDATES = 5;

export async function readyField(run: StepRun, locator: Locator | undefined): Promise<Target | undefined> {
  const target = locator && (await readyTarget(run, locator));
  if (target) run.report.touch = { bounds: target.node.bounds, points: [target.point] };
  return target;
}

/** Waits for the one focused field. A `target` is tapped first, unless it has been or has the focus already. */
export async function focusField(run: StepRun, target: Target | undefined, tapped = false): Promise<Field> {
  const focused = target && focusedFields(target.seen.latest.screen)[0];
  const mustTap = target && !(focused && fieldsNamedBy(target.node).includes(focused));
  if (mustTap && !tapped) await run.touch(target, (input) => input.tap(target.point));
  const mustLeave = mustTap && focused ? { seen: target.seen, node: focused } : undefined;
  const rule = (seen: Timeline): Field | NotYet => focusedFieldIn(seen, mustLeave);
  // The tap may open a search screen of its own, so `activity.before` no longer binds.
  const field = await (mustTap ? waitFor(run.app.watch, run.app.timeoutMs, rule) : ready(run, rule));
  run.report.touch ??= { bounds: field.node.bounds, points: [] };
  return field;
}

/** The one focused field, once it has stopped moving. It must not be `mustLeave`, which had the focus before a tap. */
export function focusedFieldIn(seen: Timeline, mustLeave?: Pick<Field, "seen" | "node">): Field | NotYet {
  const { screen } = seen.latest;
  const [node, ...others] = focusedFields(screen);
  const notYet = (why: string): NotYet =>
    new NotYet("ACTION_FAILED", "one focused text field", why, {
      hint: "Give the step a `locator`, or click the field first.",
      candidates: () =>
        fieldsOf(screen)
          .slice(0, MAX_CANDIDATES)
          .map((field) => candidateOf(screen, field)),
    });
  if (!node || others.length > 0) return notYet(node ? "several have focus" : "none has focus");
  if (mustLeave && sameField(mustLeave, seen.latest) === node) return notYet("the focus is still on another field");
  const reach = touchPoint(screen, node);
  const problem = moving(seen, "the focused field", (then) => {
    const [field] = focusedFields(then);
    return field && [field.bounds];
  });
  return problem ?? { seen, node, point: "point" in reach ? reach.point : undefined };
}

export interface ReadBack {
  seen: Timeline;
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
  return watchUntil(run.app.watch, (seen, first) => {
    const node = sameField(field, seen.latest);
    const accepted = !!node && accepts(node, seen.latest.screen);
    const waited = seen.latest.readUntil - first.readFrom;
    const hadItsTime = isSettled(seen) ? !node || waited >= READ_BACK_MS : waited >= READ_BACK_MS + GIVE_UP_SETTLING_MS;
    return accepted || hadItsTime ? { seen, node, accepted } : undefined;
  });
}

export function fieldsOf({ nodes }: Screen): UiNode[] {
  return nodes.filter(({ editable }) => editable);
}

/** Finds a field again in a later sample: by its id, else by its place among its like, else by its focus. */
function sameField(
  { seen: { latest: sample }, node }: Pick<Field, "seen" | "node">,
  later: ScreenSample,
): UiNode | undefined {
  if (later.foreground.activity !== sample.foreground.activity) return undefined;
  const likeIt = ({ tree, packageName }: Screen): UiNode[] =>
    tree.windows
      .flatMap(({ nodes }) => nodes)
      .filter((other) => other.packageName === packageName && other.editable === node.editable)
      .filter((other) => other.resourceId === node.resourceId && other.className === node.className);
  const [then, now] = [likeIt(sample.screen), likeIt(later.screen)];
  return then.length === now.length ? now[then.indexOf(node)] : now.find(({ focused }) => focused);
}

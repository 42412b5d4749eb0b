/** Commands under a condition, and loops. */

import * as v from "valibot";
import { isObject } from "../../platform/exact-json.ts";
import type { When } from "../actions/when.ts";
import { Block } from "./block.ts";
import { noteOptional } from "./call.ts";
import { ConditionSchema, conditionsOf } from "./condition.ts";
import type { CallSite, Conversion } from "./conversion.ts";
import { type Place, unsupported } from "./problem.ts";
import { options, read, Whole } from "./values.ts";

/** Maestro's `while` has no limit. A loop in a loop gets fewer, since a Journey's length is bounded. */
const MAX_ROUNDS = [50, 10];
const MAX_WRITTEN_ROUNDS = 20;
/** What may make one round of a loop differ from the last. */
const MAY_RUN_SCRIPT =
  /"(evalScript|runScript|runFlow)":"|"(evalScript|runScript|file)":|\+\+|--|\$\{[^}]*[^=!<>]=[^=]/;

const RepeatSchema = options({ commands: v.array(v.unknown()), times: Whole, while: ConditionSchema });

/** Runs `build` inside a group for each condition. */
export function under(
  conversion: Conversion,
  [when, ...rest]: When[],
  place: Place,
  site: CallSite,
  build: (inner: CallSite) => void,
): void {
  if (!when) {
    build(site);
  } else if (when.locator && site.block.isStopped) {
    conversion.note(place, "the app is stopped here, so this condition is judged as on an empty screen");
    if (when.absent) under(conversion, rest, place, site, build);
  } else {
    const block = new Block(site.block);
    conversion.scripts.inBranch(() => under(conversion, rest, place, { ...site, block }, build));
    site.block.addAround(block, { action: "group", when }, !!when.locator);
  }
}

/**
 * A loop becomes a `repeat` step. But where a script counts the rounds, they are written out for as long as the import can
 * follow it, so that each has plain values.
 */
export function repeat(
  conversion: Conversion,
  raw: unknown,
  place: Place,
  site: CallSite,
  runAll: (commands: unknown[], site: CallSite) => void,
): void {
  const context = conversion.contextAt(place, site);
  const given = isObject(raw) ? { ...raw, times: context.filler.value(raw.times ?? null, "times") } : raw;
  const { times, while: condition, optional } = read("repeat", RepeatSchema, given);
  const { commands } = raw as { commands: unknown[] };
  const mayRunScript = MAY_RUN_SCRIPT.test(JSON.stringify([commands, condition?.true]));
  const isCounted = condition?.true?.includes("${") || !(condition?.visible || condition?.notVisible);
  noteOptional({ name: "repeat", note: context.note }, optional);

  const loop = (conditions: When[], rounds: number | undefined, outer: CallSite): void => {
    const [when, another] = conditions;
    // A condition that no round can change is tested once.
    if (when?.variable && another && !mayRunScript) {
      under(conversion, [when], place, outer, (inner) => loop(conditions.slice(1), rounds, inner));
      return;
    }
    if (another) unsupported("a loop can be kept with one condition that only a run can judge, not with two");
    if (!when && rounds === undefined) unsupported("this repeat never ends");
    const max = MAX_ROUNDS[Math.min(1, outer.loops)];
    if (rounds === undefined) context.note(`while: the Journey fails if the loop needs more than ${max} rounds`);
    const inner = { ...outer, block: new Block(outer.block), loops: outer.loops + 1 };
    const round = (): void => {
      runAll(commands, inner);
      // A script's answer is in a variable, which must be brought up to date for the next round.
      const isFromScript = when?.variable && conversion.inputs.isSetByStep(when.variable) && when.equals === true;
      if (isFromScript) conversion.contextAt(place, inner).filler.truth(condition?.true ?? "", when.variable);
    };
    conversion.scripts.inBranch(round, { repeats: mayRunScript });
    const limit = rounds === undefined ? { max } : { times: rounds };
    outer.block.addAround(inner.block, { action: "repeat", ...(when && { while: when }), ...limit }, !!when?.locator);
  };

  const from = (first: number, outer: CallSite): void => {
    for (let done = first; done < (times ?? Number.POSITIVE_INFINITY); done++) {
      const isLong = done >= MAX_WRITTEN_ROUNDS || (!condition?.true && (times ?? 0) > MAX_WRITTEN_ROUNDS);
      if (isLong && mayRunScript) conversion.scripts.output.forget("all");
      const here = conversion.contextAt(place, outer);
      const conditions = conditionsOf(condition, here.filler, here);
      if (!conditions) return;
      const rest = times && times - done;
      if (!mayRunScript || !isCounted || isLong || conditions.some(({ variable }) => variable)) {
        loop(conditions, rest, outer);
        return;
      }
      under(conversion, conditions, place, outer, (inner) => {
        runAll(commands, inner);
        if (conditions.length > 0) from(done + 1, inner);
      });
      if (conditions.length > 0) return;
    }
  };
  if (commands.length > 0) from(0, site);
}

import { Failure } from "../../../platform/failure.ts";
import { now, sleep } from "../../../platform/time.ts";
import type { Point, UiNode, UiTree } from "../../../screen/tree.ts";
import { isSlowRead, SAME_PLACE_MS } from "../../screen/sample.ts";
import { DOUBLE_TAP_MS, INPUT_REFUSED_HINT, type Input, type Stroke, TouchWithheld, TRY_RESIDENT } from "../backend.ts";
import { DOUBLE_TAP_GAP_MS, fingerPath, pinchPaths } from "../finger.ts";
import { INPUT_TIMEOUT_MS } from "../shell-input.ts";
import type { Driver } from "./driver.ts";
import type { NodeName, Op, Requests, TouchPoint, WhyWithheld } from "./protocol.ts";
import { type Running, unavailable } from "./start.ts";
import { awaitTransitions } from "./transitions.ts";

const WHY_WITHHELD: Record<WhyWithheld, string> = {
  transition: "its window was still moving",
  forgotten: "the screen had changed",
  gone: "it had gone",
  moved: "it had moved",
  changed: "it had changed",
  covered: "another window had covered it",
};

interface Aim {
  node: UiNode;
  tree: UiTree;
}

type Touch = (
  strokes: TouchPoint[][],
  times?: { gapMs?: number; lookFromMs?: number },
) => Promise<[down: number, up: number][]>;

export function driverInput(driver: Driver): Input {
  /** The place of the element that was last withheld for its text alone. */
  let ticking: string | undefined;

  const send = async <O extends Op>(running: Running, op: O, fields: Requests[O][0], durationMs = 0) => {
    const { conversation, watch } = running;
    const answer = await conversation.ask(op, fields, INPUT_TIMEOUT_MS + durationMs);
    if (!answer) {
      await driver.checkDevice();
      const fate = conversation.alive ? "hung" : "died";
      await conversation.link.stop();
      throw unavailable(`${fate} during an action, which is not sent twice`, `Run again. ${TRY_RESIDENT}`);
    }
    watch.inputDone(answer.id);
    if (answer.ok) return answer;
    // This code has the app's main thread examined, and the app is blamed if that hangs.
    if (answer.error === "hung") throw unavailable(`could not deliver the input: ${answer.message}`);
    throw new Failure("INPUT_UNAVAILABLE", `The device refused the input: ${answer.message}.`, {
      hint: `${INPUT_REFUSED_HINT} ${TRY_RESIDENT}`,
    });
  };
  const ask = async <O extends Op>(op: O, fields: Requests[O][0]) => send(await driver.running(), op, fields);

  /** Undefined if another driver sent the tree. */
  const nameOf = ({ node, tree }: Aim, running: Running): NodeName | undefined => {
    const origin = driver.origins.get(tree);
    return origin?.running === running && origin.look.tree ? { tree: origin.look.tree, node: node.order } : undefined;
  };

  const touchAt =
    (aim?: Aim): Touch =>
    async (strokes, times) => {
      const running = await driver.running();
      const name = aim && nameOf(aim, running);
      if (aim && !name) throw new TouchWithheld("the driver had been started again");
      const look = aim && driver.origins.get(aim.tree)?.look;
      // The driver's check of the target may be the only other read of its place.
      if (look && isSlowRead(look)) await sleep(look.endedAt + SAME_PLACE_MS - now());
      const place = aim && JSON.stringify(aim.node.bounds);
      // A text that ticks, as a countdown's does, may never be the same twice. Ready has found it there again, which will do.
      const target = name && { ...name, anyText: ticking === place };
      const durationMs = strokes.flat().at(-1)?.[0];
      const waitMs = await awaitTransitions(running);
      let outcome = await send(running, "touch", { strokes, ...times, target, waitMs }, durationMs);
      if (!outcome.done && outcome.why === "transition")
        outcome = await send(running, "touch", { strokes, ...times, target, waitMs: 0 }, durationMs);
      ticking = !outcome.done && outcome.why === "changed" ? place : undefined;
      if (outcome.done) return outcome.times;
      throw new TouchWithheld(WHY_WITHHELD[outcome.why]);
    };

  const keys = async (codes: readonly number[]): Promise<void> => void (await ask("keys", { codes }));
  const input: Input = {
    ...gestures(touchAt()),
    aimedAt: (node, tree) => ({ ...input, ...gestures(touchAt({ node, tree })) }),
    key: (code) => keys([code]),
    keys,
    type: async (text) => void (await ask("type", { text })),
    async replaceText(text) {
      const running = await driver.running();
      // In Compose, what Android calls focused may be the whole view, so the field is named.
      const tree = driver.newest;
      const node = tree?.windows.flatMap(({ nodes }) => nodes).find(({ editable, focused }) => editable && focused);
      const target = tree && node && nameOf({ node, tree }, running);
      return (await send(running, "setText", { text, target })).done;
    },
  };
  return input;
}

function gestures(touch: Touch): Pick<Input, "tap" | "doubleTap" | "press" | "stroke" | "pinch"> {
  const tap = ({ x, y }: Point): TouchPoint[] => [[0, x, y]];
  return {
    tap: async (point) => void (await touch([tap(point)])),
    async doubleTap(point) {
      const [first, second] = await touch([tap(point), tap(point)], { gapMs: DOUBLE_TAP_GAP_MS });
      return !!first && !!second && second[0] - first[1] <= DOUBLE_TAP_MS.most;
    },
    press: async (point, durationMs) => void (await touch([[...tap(point), [durationMs, point.x, point.y]]])),
    async stroke(stroke: Stroke) {
      // The list stands still under the resting finger, so that time serves for reading it.
      const lookFromMs = stroke.style === "scroll" ? stroke.durationMs + SAME_PLACE_MS : undefined;
      await touch([fingerPath(stroke).map(({ offsetMs, x, y }) => [offsetMs, x, y])], { lookFromMs });
    },
    async pinch(pinch) {
      const [first, second] = pinchPaths(pinch);
      await touch([first.map(({ offsetMs, x, y }, at) => [offsetMs, x, y, second[at]?.x ?? x, second[at]?.y ?? y])]);
    },
  };
}

import { Failure } from "../../platform/failure.ts";
import { now, sleep } from "../../platform/time.ts";
import type { Point } from "../../screen/tree.ts";
import { type Shell, shellLine } from "../adb/shell.ts";
import { DOUBLE_TAP_MS, DRAG_HOLD_MS, INPUT_REFUSED_HINT, type Input, type Stroke } from "./backend.ts";

/** `input` returns once the app has handled the event, so a hung app holds it until Android reports the ANR. */
export const INPUT_TIMEOUT_MS = 30_000;

/** Lifted at this speed, a finger throws a list only a few rows further. */
const SCROLL_PIXELS_PER_MS = 1;

/** `draganddrop` holds for the system's long-press time. From this level that is 400 ms, too short for some toolkits. */
const SHORT_HOLD_API = 30;
const DRAG_MOVES = 6;

const CHARACTERS_PER_CALL = 64;
const KEYS_PER_CALL = 200;

async function send(shell: Shell, command: string, durationMs = 0): Promise<void> {
  const { output, exitCode } = await shell.attempt(command, INPUT_TIMEOUT_MS + durationMs);
  const problem = /^(?:[\w.]+Exception|Error):.*|^Killed/m.exec(output)?.[0];
  if (exitCode === 0 && !problem) return;
  throw new Failure("INPUT_UNAVAILABLE", `The device's \`input\` command failed: ${problem ?? `exit ${exitCode}`}`, {
    hint: INPUT_REFUSED_HINT,
  });
}

/** A drag as single events. The finger lifts whatever became of the others, and even if TapHound is killed meanwhile. */
function dragLine({ from, to, durationMs }: Stroke): string {
  const event = (action: string, share: number): string => {
    const at = (axis: keyof Point): number => Math.round(from[axis] + (to[axis] - from[axis]) * share);
    return shellLine("input", "motionevent", action, at("x"), at("y"));
  };
  const pause = (ms: number): string => `sleep ${Math.round(ms) / 1000}`;
  const moves = Array.from({ length: DRAG_MOVES }, (_, at) => [
    event("MOVE", (at + 1) / DRAG_MOVES),
    pause(durationMs / DRAG_MOVES),
  ]);
  const held = [event("DOWN", 0), pause(DRAG_HOLD_MS), ...moves.flat()].join(" && ");
  return `trap '' HUP; ${held}; ${event("UP", 1)}`;
}

/** Touches and keys through Android's `input` command. */
export function shellInput(shell: Shell, api: number): Input {
  const stroke = (wanted: Stroke): Promise<void> => {
    const { from, to, durationMs, style } = wanted;
    if (style === "drag" && api >= SHORT_HOLD_API) return send(shell, dragLine(wanted), DRAG_HOLD_MS + durationMs);
    const slowest = style === "scroll" ? Math.hypot(to.x - from.x, to.y - from.y) / SCROLL_PIXELS_PER_MS : 0;
    const ms = Math.round(Math.max(durationMs, slowest));
    return send(
      shell,
      shellLine("input", style === "drag" ? "draganddrop" : "swipe", from.x, from.y, to.x, to.y, ms),
      ms,
    );
  };
  const tap = ({ x, y }: Point): Promise<void> => send(shell, `input tap ${x} ${y}`);
  return {
    tap,
    // Up to API 30 each call starts a JVM, so two in a row would be too far apart.
    async doubleTap(point) {
      const { least, most } = DOUBLE_TAP_MS;
      const tapAfter = (ms: number): Promise<number> =>
        sleep(ms)
          .then(() => tap(point))
          .then(now);
      const [first, second] = await Promise.all([tapAfter(0), tapAfter((least + most) / 2 - least)]);
      // Only the times of the answers are known, and each comes a little after its tap, so both limits get a margin.
      return Math.abs(second - first) >= 2 * least && Math.abs(second - first) <= most - least;
    },
    press: (point, durationMs) => stroke({ from: point, to: point, durationMs, style: "fling" }),
    stroke,
    key: (code) => pressKeys(shell, [code]),
    ...shellKeys(shell),
  };
}

export function shellKeys(shell: Shell): Pick<Input, "keys" | "type"> {
  return {
    keys: (codes) => pressKeys(shell, codes),
    async type(text) {
      for (const argument of textArguments(text)) await send(shell, shellLine("input", "text", argument));
    },
  };
}

async function pressKeys(shell: Shell, codes: readonly number[]): Promise<void> {
  for (let at = 0; at < codes.length; at += KEYS_PER_CALL) {
    await send(shell, shellLine("input", "keyevent", ...codes.slice(at, at + KEYS_PER_CALL)));
  }
}

/** Android's virtual key map holds printable ASCII and nothing else that is safe. */
export function isTypeable(text: string): boolean {
  return /^[ -~]*$/.test(text);
}

/** The arguments of `input text` that spell `text`. It reads `%s` as a space, so a literal one is cut in two. */
export function textArguments(text: string, perCall = CHARACTERS_PER_CALL): string[] {
  return text
    .split(/(?<=%)(?=s)/)
    .flatMap((part) => part.match(new RegExp(`.{1,${perCall}}`, "g")) ?? [])
    .map((part) => part.replaceAll(" ", "%s"));
}

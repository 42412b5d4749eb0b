import process from "node:process";
import { RE2JS } from "re2js";
import { Failure } from "./failure.ts";
import { quote, shorten } from "./text.ts";

const BACKTRACKING_LIMIT_MS = 200;

export interface PatternOptions {
  ignoreCase?: boolean;
  /** The whole text must match, and `.` matches a line break. Otherwise a match anywhere counts. */
  whole?: boolean;
}

/**
 * Compiles a user's regular expression so that it cannot hang a run. RE2 takes linear time; what it lacks
 * (look-around, back-references) runs on JavaScript's engine under a time limit.
 */
export function compilePattern(source: string, { ignoreCase, whole }: PatternOptions = {}): (text: string) => boolean {
  const linear = compileLinear(source, (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (whole ? RE2JS.DOTALL : 0));
  if (linear) return whole ? (text) => linear.testExact(text) : (text) => linear.test(text);
  const flags = (ignoreCase ? "i" : "") + (whole ? "s" : "");
  const exec = timeLimited(source, new RegExp(whole ? `^(?:${source})$` : source, flags));
  return (text) => exec(text) !== null;
}

/** As `compilePattern`, for the first group of the first match, or for all of the match if there is no group. */
export function compileCapture(source: string): (text: string) => string | undefined {
  const linear = compileLinear(source, 0);
  if (linear) {
    return (text) => {
      const matcher = linear.matcher(text);
      return matcher.find() ? (matcher.group(Math.min(1, matcher.groupCount())) ?? undefined) : undefined;
    };
  }
  const exec = timeLimited(source, new RegExp(source));
  return (text) => {
    const match = exec(text);
    return match?.[Math.min(1, match.length - 1)];
  };
}

/** Undefined for a pattern that only JavaScript's engine can run. */
function compileLinear(source: string, flags: number): RE2JS | undefined {
  try {
    return RE2JS.compile(source, flags);
  } catch (error) {
    if (thrownBy(() => new RegExp(source))) {
      const message = `The regular expression ${quote(shorten(source, 200))} does not compile: ${shorten((error as Error).message, 200)}.`;
      throw new Failure("CONFIG_INVALID", message);
    }
    return undefined;
  }
}

function timeLimited(source: string, pattern: RegExp): (text: string) => RegExpExecArray | null {
  const vm = process.getBuiltinModule("node:vm");
  const script = new vm.Script("pattern.exec(text)");
  const scope = vm.createContext({ pattern, text: "" });
  return (text) => {
    scope.text = text;
    const before = process.cpuUsage();
    try {
      const matched: RegExpExecArray | null = script.runInContext(scope, {
        timeout: BACKTRACKING_LIMIT_MS * 10,
      });
      // Bun's engine gives up on its own and answers "no match", which must not count as an answer.
      if (matched || process.cpuUsage(before).user < BACKTRACKING_LIMIT_MS * 1000) return matched;
    } catch {}
    throw new Failure("CONFIG_INVALID", `The regular expression ${quote(source)} backtracks without end.`, {
      hint: "Write it without look-around and back-references; it then runs in linear time.",
    });
  };
}

const REPEAT = /(?<!\\x)\{(\d{1,4})(?:,(\d{0,4}))?\}/g;
const MAX_RE2_REPEAT = 1_000;

/**
 * Why a regular expression does not compile, if it does not. RE2 writes out each repeat, so compiling all the patterns
 * of a file could take minutes. It is therefore asked only about syntax that JavaScript lacks, and without the counts.
 */
export function patternProblem(source: string): string | undefined {
  const problem = thrownBy(() => new RegExp(source));
  if (problem === undefined) return undefined;
  const uncounted = source.replace(REPEAT, (repeat, least: string, most: string | undefined) => {
    const [from, to] = [Number(least), Number(most || least)];
    return from <= to && to <= MAX_RE2_REPEAT ? "{1}" : repeat;
  });
  return thrownBy(() => RE2JS.compile(uncounted)) && problem;
}

function thrownBy(work: () => unknown): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

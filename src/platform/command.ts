import type * as v from "valibot";
import type { Answer, CommandContext } from "./command-context.ts";
import type { FailureCode } from "./failure.ts";

export const SIDE_EFFECTS = ["none", "local_files", "network", "external_write"] as const;

export type SideEffect = (typeof SIDE_EFFECTS)[number];

export type InputSchema = v.StrictObjectSchema<v.ObjectEntries, undefined>;

export interface Command<Schema extends InputSchema = InputSchema, Result extends Answer = Answer> {
  /** The words that call it: `verify`, `generation step`. */
  name: string;
  summary: string;
  /** Each key is a flag (`logcatLines` is `--logcat-lines`), described by its `v.description`. */
  input: Schema;
  /** The keys that are given by position instead. The last may be a list. */
  positionals?: readonly string[];
  /** The key of a flag whose name may be left out, as in `verify search.json`. */
  bare?: string;
  /** What a flag stands for when it is given without a value, by its key. */
  alone?: Record<string, string>;
  /** The key that takes Journey steps as JSON text. A program may give the objects themselves there. */
  steps?: string;
  /** The code for a flag with a bad value, where it is not CONFIG_INVALID. */
  badValueCode?: FailureCode;
  /** Whole command lines, shown in help. */
  examples: readonly string[];
  sideEffect: SideEffect;
  /** Even without `--force` it may replace or delete something: a file, a session's steps, or the app's data. */
  destructive?: boolean;
  /** It answers, and fails, in the harness's `{ok, data | error}` envelope. */
  envelope?: boolean;
  /** It needs a terminal, runs until stopped or starts other tools, so the registry and MCP leave it out. */
  cliOnly?: boolean;
  /** Runs first, on input that has not been checked, and so also when the command is about to be refused. */
  beforeChecks?(unchecked: Record<string, unknown>, cwd: string): Promise<void>;
  run(input: v.InferOutput<Schema>, context: CommandContext): Promise<Result>;
  /** The answer as plain text for a person. Without it the front end prints the answer's fields. */
  render?(answer: Result): string | Promise<string>;
  /** The path of a PNG that shows the answer, for a front end that can show images. */
  image?(answer: Result): string | undefined;
}

import type * as v from "valibot";
import type { Answer, CommandContext } from "./command-context.ts";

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
  /** Whole command lines, shown in help. */
  examples: readonly string[];
  sideEffect: SideEffect;
  /** It answers, and fails, in the harness's `{ok, data | error}` envelope. */
  envelope?: boolean;
  /** It needs a terminal, runs until stopped or is plumbing, so it is no capability of the registry or MCP. */
  cliOnly?: boolean;
  run(input: v.InferOutput<Schema>, context: CommandContext): Promise<Result>;
  /** The answer as plain text for a person. Without it the front end prints the answer's fields. */
  render?(answer: Result): string | Promise<string>;
  /** The path of a PNG that shows the answer, for a front end that can show images. */
  image?(answer: Result): string | undefined;
}

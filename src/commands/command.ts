import type { Command, InputSchema } from "../platform/command.ts";
import type { Answer } from "../platform/command-context.ts";

/** Only infers the types of `run` and `render` from the input's schema. */
export function defineCommand<Schema extends InputSchema, Result extends Answer>(
  command: Command<Schema, Result>,
): Command<Schema, Result> {
  return command;
}

import * as v from "valibot";
import type { CommandContext } from "../../platform/command-context.ts";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { configFlags, optional, required, toggle } from "../flags.ts";

export const sessionFlags = {
  session: required(TextSchema, "The session's id, the generationId that `generation start` gave"),
  ...configFlags,
};

export const viewFlags = {
  compact: toggle("Give the snapshot's path only, not the snapshot"),
  outline: toggle("Add the screen's outline: one line an element, with a unique locator. Implies --compact"),
  screenshot: toggle("Save a screenshot with the snapshot"),
};

export const contextFlags = {
  context: optional(PathSchema, "The Project Context's index (default: the workspace's)"),
  allowEvidenceDrift: toggle("Go on although source files were changed, added or removed since the Context was made"),
};

export const settingsFlags = {
  clearState: toggle("Wipe the app's data now, and before every replay of the Journey"),
  var: optional(v.array(TextSchema), "Declare a variable with its default, as NAME=value"),
  secret: optional(v.array(TextSchema), "Declare a secret variable, whose value is in TAPHOUND_VAR_NAME"),
};

export const forceFlag = {
  force: toggle("Replace another Journey at --output"),
};

/** The JSON of a flag is checked in full by the command, so that help need not load a Journey's schemas. */
export const expectFlag = {
  expect: optional(
    v.lazy(() => v.union([v.array(v.looseObject({})), v.looseObject({})])),
    "An expectation, or a list of them, as JSON",
  ),
};

/** A person or a model gets the outline, since the tree is too long to read. */
export function viewFor<Input extends { outline?: boolean }>(
  input: Input,
  audience: CommandContext["audience"],
): Input {
  return { ...input, outline: input.outline ?? audience !== "program" };
}

export function screenshotOf(answer: object): string | undefined {
  return "screenshotPath" in answer && typeof answer.screenshotPath === "string" ? answer.screenshotPath : undefined;
}

import * as v from "valibot";
import type { CheckAnswer } from "../../context/check/answer.ts";
import { PathSchema, TextSchema } from "../../platform/fields.ts";
import { optional } from "../flags.ts";

export const contextFlag = {
  context: optional(PathSchema, "The Context's index (default: .taphound/context/project-context.json)"),
};

export const selectionFlag = {
  module: optional(v.array(TextSchema), "Only these modules, the applications, and what they depend on"),
};

export const moduleFlag = { module: optional(v.array(TextSchema), "Only these modules") };

export function renderCheck({ status, reason, notes = [], scopes = [] }: CheckAnswer): string {
  const changes = scopes.flatMap(({ id, inventoryChanged, addedPaths, changedPaths, missingPaths }) => [
    inventoryChanged && !addedPaths ? `${id} (files were added or removed)` : id,
    ...(addedPaths ?? []).map((path) => `  added    ${path}`),
    ...changedPaths.map((path) => `  changed  ${path}`),
    ...missingPaths.map((path) => `  missing  ${path}`),
  ]);
  const explanation = reason ? [reason.message, ...changes, reason.hint] : [];
  return [`The Project Context is ${status}.`, ...explanation, ...notes.map((note) => `Note: ${note}`)].join("\n");
}

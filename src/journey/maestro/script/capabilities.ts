/** What a `run` step names in order to run Maestro's JavaScript, and the input that it gives. */
import * as v from "valibot";
import { strict } from "../../../platform/validate.ts";

export const EVAL_SCRIPT = "maestro.eval-script";
export const RUN_SCRIPT = "maestro.run-script";
export const ASSERT_TRUE = "maestro.assert-true";

export function isMaestroScript(capability: string): boolean {
  return [EVAL_SCRIPT, RUN_SCRIPT, ASSERT_TRUE].includes(capability);
}

const TextsSchema = v.optional(v.record(v.string(), v.string()));

export const ScriptInputSchema = v.pipe(
  strict({
    script: v.optional(v.string()),
    /** In the project. */
    file: v.optional(v.string()),
    env: TextsSchema,
    /** As `env`, but an empty one is undefined in the script. */
    envIfSet: TextsSchema,
    copiedText: v.optional(v.string()),
  }),
  v.check(({ script, file }) => (script === undefined) !== (file === undefined), "takes either script or file"),
);

export type ScriptInput = v.InferOutput<typeof ScriptInputSchema>;

/** Maestro judges a condition by its text. */
export function isTrue(text: string): boolean {
  return !/^(\s*|undefined|null)$/.test(text) && text.toLowerCase() !== "false" && Number(text) !== 0;
}

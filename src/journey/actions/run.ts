import * as v from "valibot";
import { CapabilityIdSchema, VariableNameSchema } from "../../platform/fields.ts";
import { mayArrive } from "../audit/finding.ts";
import { defineAction } from "./definition.ts";

const PointerSchema = v.pipe(
  v.string(),
  v.regex(/^(\/|$)/, 'must be a JSON pointer, such as "/user/id"'),
  v.check((pointer) => !/~(?![01])/.test(pointer), 'must write "~" as "~0", and "/" inside a key as "~1"'),
);

const ObjectSchema = v.pipe(
  v.record(v.string(), v.unknown()),
  v.check((input) => !Array.isArray(input), "must be an object"),
);

export const run = defineAction({
  summary: "run one of the project's tools on this computer",
  entries: {
    capability: v.pipe(
      CapabilityIdSchema,
      v.check((id) => !id.startsWith("taphound."), "a step cannot run one of TapHound's own commands"),
    ),
    input: v.optional(ObjectSchema),
    into: v.optional(v.record(VariableNameSchema, PointerSchema)),
  },
  describe: ({ capability }) => capability,
  texts: { capability: "name", input: "text", into: "name" },
  sets: ({ into = {} }) => Object.keys(into),
  // The manifest says what the tool may do, and the harness asks about an external write.
  policy: "inner",
  needsNoTarget: true,
  audit: {
    into: (path, was = {}, now = {}) =>
      Object.entries(was).flatMap(([name, pointer]) => mayArrive(`${path}.${name}`, pointer, now[name])),
  },
  ask: async (questions) => ({ capability: await questions.text("Which capability?") }),
});

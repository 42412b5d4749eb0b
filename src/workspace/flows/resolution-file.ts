import { existsSync } from "node:fs";
import * as v from "valibot";
import { Sha256Schema, TextSchema } from "../../platform/fields.ts";
import { validate } from "../../platform/validate.ts";
import { holdsSteps } from "../journeys/file.ts";
import { readJson } from "../json-file.ts";

const InputSchema = v.object({ path: TextSchema, sha256: Sha256Schema });

const ResolutionSchema = v.object({
  source: InputSchema,
  flows: v.array(InputSchema),
  journey: v.object({ sha256: Sha256Schema }),
});

/** What a NAME.resolve.json says that its Journey was made from. */
export type StoredResolution = v.InferOutput<typeof ResolutionSchema>;

/** Undefined if there is none, or if the file is a Journey that only has such a name. */
export function readResolution(path: string): StoredResolution | undefined {
  const value = existsSync(path) ? readJson(path) : undefined;
  return value === undefined || holdsSteps(value) ? undefined : validate(ResolutionSchema, value, path);
}

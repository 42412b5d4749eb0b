import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { IndexSchema, ShardSchema } from "../../context/store/schema.ts";
import { ManifestSchema } from "../../harness/registry/manifest-schema.ts";
import { ExpectSchema } from "../../journey/expectation-schema.ts";
import { ExternalFlowSchema, FlowSchema, JourneySourceSchema } from "../../journey/flows/schema.ts";
import { JourneySchema } from "../../journey/schema.ts";
import { StepsSchema } from "../../journey/step-schema.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { ConfigSchema } from "../../workspace/config.ts";
import type { FormatName } from "./format-names.ts";

const parts = { locator: LocatorSchema, expect: ExpectSchema };
const stepParts = { ...parts, steps: StepsSchema };

/** Each format, with the parts that it repeats. */
export const FORMATS = {
  config: { schema: ConfigSchema, definitions: undefined },
  journey: { schema: JourneySchema, definitions: stepParts },
  flow: { schema: FlowSchema, definitions: stepParts },
  source: { schema: JourneySourceSchema, definitions: stepParts },
  "external-flow": { schema: ExternalFlowSchema, definitions: parts },
  context: { schema: IndexSchema, definitions: undefined },
  "context-shard": { schema: ShardSchema, definitions: undefined },
  tool: { schema: ManifestSchema, definitions: undefined },
} as const satisfies Record<FormatName, unknown>;

/** Rules between keys have no JSON Schema form and are left out, so a loader may refuse what an editor accepts. */
export function jsonSchemaOf(name: FormatName): JsonSchema {
  const { schema, definitions } = FORMATS[name];
  return { title: `TapHound ${name}`, ...toJsonSchema(schema, { definitions, errorMode: "ignore" }) };
}

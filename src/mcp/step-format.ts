/**
 * The format of a step, for the list of tools. Its whole JSON Schema is 30 kB, so this gives the keys of each action,
 * expectation and locator as short signatures, made from the schemas that check them.
 */
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { ProposedStepSchema } from "../generation/proposal/parse.ts";
import { ExpectSchema } from "../journey/expectation-schema.ts";
import { LocatorSchema } from "../screen/locator-schema.ts";

/** Keys that TapHound fills in, that only an imported flow needs, or that tune a gesture. */
const RARE_KEYS = [
  ...["activity", "evidence", "fallback", "order", "pick", "compare", "packageName", "transient"],
  ...["durationMs", "distancePercent", "escapeTimeoutMs", "maxSwipes", "holdMs", "max"],
];

/** `do` refuses the first, and `generation_bridge` is the easier way to the second. */
const UNLISTED_ACTIONS = ["run", "bridge"];

const MAX_CHOICES = 5;

type Schemas = Record<string, JsonSchema>;

function variantsOf(schema: JsonSchema): JsonSchema[] {
  const options = (schema.oneOf ?? schema.anyOf) as JsonSchema[] | undefined;
  return options ? options.flatMap(variantsOf) : schema.properties ? [schema] : [];
}

function keyText(key: string, schema: JsonSchema, required: boolean): string {
  const { enum: choices, properties, $ref } = schema;
  const shown = choices
    ?.slice(0, MAX_CHOICES)
    .join("|")
    .concat(choices.length > MAX_CHOICES ? "|…" : "");
  const inner = properties && `{${Object.keys(properties).join(",")}}`;
  const kind = shown ?? inner ?? ($ref?.endsWith("/locator") && key !== "locator" ? "locator" : undefined);
  return `${key}${required ? "" : "?"}${kind ? `:${kind}` : ""}`;
}

function keysText({ properties, required = [] }: JsonSchema, without: readonly string[]): string {
  return Object.entries(properties as Schemas)
    .filter(([key]) => !without.includes(key) && (required.includes(key) || !RARE_KEYS.includes(key)))
    .map(([key, schema]) => keyText(key, schema, required.includes(key)))
    .join(" ");
}

/** A signature for each variant, and once the keys that all of them take. Variants with the same keys share one. */
function signaturesOf(schema: JsonSchema, tag: string): string {
  const nameOf = ({ properties }: JsonSchema): string => String((properties as Schemas)[tag]?.const);
  const variants = variantsOf(schema).filter((variant) => !UNLISTED_ACTIONS.includes(nameOf(variant)));
  const keys = Object.keys(variants[0]?.properties ?? {});
  const common = keys.filter((key) => variants.every(({ properties = {} }) => key in properties));
  const alike = Map.groupBy(variants, (variant) => keysText(variant, common));
  const signatures = [...alike].map(([text, group]) => `${group.map(nameOf).join("|")}(${text})`);
  const shared = common.filter((key) => key !== tag && !RARE_KEYS.includes(key)).map((key) => `${key}?`);
  return `${signatures.join(" ")}. All: ${shared.join(" ")}`;
}

export function stepListSchema(): { type: "array"; items: object } {
  const definitions = { locator: LocatorSchema, expect: ExpectSchema };
  const step = toJsonSchema(ProposedStepSchema, { definitions, errorMode: "ignore", typeMode: "input" });
  const { locator = {}, expect = {} } = step.$defs as Schemas;
  const actions = signaturesOf(step, "action");
  const locatorKeys = keysText(locator, []).replaceAll(/\?|:locator/g, "");
  return {
    type: "array",
    items: {
      type: "object",
      properties: {
        action: { type: "string", description: `With its keys, ? if optional: ${actions}` },
        locator: {
          type: "object",
          description: `Copy one from the outline. Keys: ${locatorKeys}`,
          additionalProperties: true,
        },
        text: { type: "string" },
        expect: {
          description: `What must hold afterwards, or a list, by "type": ${signaturesOf(expect, "type")}`,
          anyOf: [{ type: "object" }, { type: "array", items: { type: "object" } }],
        },
      },
      required: ["action"],
      additionalProperties: true,
    },
  };
}

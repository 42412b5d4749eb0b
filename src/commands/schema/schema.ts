import * as v from "valibot";
import { defineCommand } from "../command.ts";
import { required } from "../flags.ts";
import { FORMAT_NAMES } from "./format-names.ts";

export default defineCommand({
  name: "schema",
  summary: "Print the JSON Schema of a file format, for editors",
  input: v.strictObject({
    name: required(v.picklist(FORMAT_NAMES), "The format"),
  }),
  positionals: ["name"],
  examples: ["taphound schema journey > .taphound/journey.schema.json"],
  sideEffect: "none",
  async run({ name }) {
    const { jsonSchemaOf } = await import("./formats.ts");
    return { status: "described", exitCode: 0 as const, name, schema: jsonSchemaOf(name) };
  },
  render: ({ schema }) => JSON.stringify(schema, null, 2),
});

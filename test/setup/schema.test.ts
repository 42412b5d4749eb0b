import { expect, test } from "bun:test";
import { Validator } from "@cfworker/json-schema";
import * as v from "valibot";
import { FORMATS } from "../../src/commands/schema/formats.ts";
import { listAssets, readAssetText } from "../../src/platform/assets.ts";
import { taphound } from "../support/cli.ts";

const examples = (pattern) =>
  ["examples/shop", "assets"]
    .flatMap(listAssets)
    .filter((path) => pattern.test(path) && !/\.(meta|resolve)\./.test(path));

test.concurrent.each([
  ["config", /\.taphound\/config\.json$/],
  ["journey", /\.taphound\/journeys\/.*\.json$/],
  ["flow", /\.taphound\/flows\/(?!external).*\.json$/],
  ["source", /\.taphound\/sources\/.*\.json$/],
  ["external-flow", /^assets\/flows\/.*\.json$/],
  ["context", /project-context\.json$/],
  ["context-shard", /context\/modules\/.*\.json$/],
  ["tool", /^assets\/tools\/.*\.json$/],
])("the %s schema agrees with the loader", async (name, pattern) => {
  const validator = new Validator(JSON.parse((await taphound(["schema", name])).stdout), "7");
  const verdicts = (value) => [validator.validate(value).valid, v.is(FORMATS[name].schema, value)];
  expect(examples(pattern)).not.toBeEmpty();
  for (const path of examples(pattern)) {
    const value = { $schema: "./schema.json", ...JSON.parse(readAssetText(path)) };
    expect(verdicts(value), path).toEqual([true, true]);
    expect(verdicts({ ...value, extra: 1 }), path).toEqual([false, false]);
    const steps = [{ action: "click", locator: { resourceId: "a", within: { txet: "b" } } }];
    expect(verdicts({ ...value, steps }), path).toEqual([false, false]);
  }
});

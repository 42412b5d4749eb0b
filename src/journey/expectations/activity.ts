import * as v from "valibot";
import { QualifiedNameSchema } from "../../platform/fields.ts";
import { FullActivitySchema } from "../activity-schema.ts";
import { mayArrive } from "../audit/finding.ts";
import { defineExpectation } from "./definition.ts";

export const activity = defineExpectation({
  entries: { value: v.optional(FullActivitySchema), packageName: v.optional(QualifiedNameSchema) },
  failureCode: "EXPECT_ACTIVITY_FAILED",
  rule: ({ value, packageName }) => (value || packageName ? undefined : "needs value, packageName or both"),
  describe: ({ value, packageName }) =>
    `${value ? `the Activity ${value}` : "an Activity"}${packageName ? ` of ${packageName}` : ""}`,
  texts: { value: "name", packageName: "name" },
  audit: (path, was, now) => mayArrive(`${path}.value`, was.value, now.value),
});

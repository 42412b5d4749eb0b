import { FullActivitySchema } from "../activity-schema.ts";
import { mustStay } from "../audit/finding.ts";
import { defineExpectation } from "./definition.ts";

export const activity = defineExpectation({
  entries: { value: FullActivitySchema },
  failureCode: "EXPECT_ACTIVITY_FAILED",
  describe: ({ value }) => `the Activity ${value}`,
  texts: { value: "name" },
  audit: (path, was, now) => mustStay(`${path}.value`, was.value, now.value),
});

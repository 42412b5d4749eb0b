import * as v from "valibot";
import { MillisecondsSchema } from "../../platform/fields.ts";
import { strict } from "../../platform/validate.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import { mayGrow, mayShrink, mustStay } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import type { GroupStep } from "../step-schema.ts";
import type { ActionDefinition } from "./definition.ts";

export const WhenSchema = strict({
  locator: LocatorSchema,
  absent: v.optional(v.boolean()),
  /** How long to keep looking for something that may come late. Without it one settled sample decides. */
  timeoutMs: v.optional(MillisecondsSchema),
});

export type When = v.InferOutput<typeof WhenSchema>;

/** Whether a group runs on this screen. An element under the keyboard is there, since a step closes that first. */
export function whenHolds(screen: Screen, { locator, absent = false }: When): boolean {
  const located = locate(screen, locator);
  const isUnderKeyboard = located.status === "hidden" && located.why === "under the keyboard";
  return (located.status === "found" || located.status === "ambiguous" || isUnderKeyboard) !== absent;
}

export const group: ActionDefinition<GroupStep> = {
  summary: "steps for something that only sometimes shows",
  inner: "steps",
  describe: ({ when }) => `when there is ${when.absent ? "no " : ""}${describeLocator(when.locator)}`,
  locators: { "when.locator": "condition" },
  policy: "inner",
  onlyLooks: true,
  audit: {
    steps: () => [],
    // A condition that holds less often skips its steps more often.
    when: (path, was, now) => [
      ...auditLocator(`${path}.locator`, was.locator, now.locator, "same"),
      ...mustStay(`${path}.absent`, was.absent ?? false, now.absent ?? false),
      ...mayGrow(`${path}.timeoutMs`, was.timeoutMs ?? 0, now.timeoutMs ?? 0),
      ...mayShrink(`${path}.timeoutMs`, was.timeoutMs ?? 0, now.timeoutMs ?? 0),
    ],
  },
  async ask(questions) {
    const when = { locator: await questions.element("Only when which element shows?") };
    const steps: object[] = [];
    do steps.push(await questions.simpleStep("Then which action?"));
    while (await questions.confirm("Another step in the group?"));
    return { when, steps };
  },
};

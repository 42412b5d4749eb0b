import type { Screen } from "../../screen/screen.ts";
import type { GroupStep } from "../step-schema.ts";
import type { ActionDefinition, Questions } from "./definition.ts";
import { auditWhen, conditionKeys, describeWhen, whenHolds } from "./when.ts";

export const group: ActionDefinition<GroupStep> = {
  summary: "steps for something that only sometimes shows",
  inner: "steps",
  rule: ({ when, app }) => (when || app ? undefined : "a group needs when, app or both"),
  describe: ({ when }) => when && `when ${describeWhen(when)}`,
  ...conditionKeys("when"),
  tests: ({ when }) => (when?.variable ? [when.variable] : []),
  policy: "inner",
  onlyLooks: true,
  audit: { steps: () => [], when: auditWhen },
  ask: async (questions) => ({
    when: { locator: await questions.element("Only when which element shows?") },
    steps: await askSteps(questions, "group"),
  }),
};

/** Whether this screen shows that the group's steps will run, and begin on it. */
export function runsOn(screen: Screen, { app, when }: Pick<GroupStep, "app" | "when">): boolean {
  return (!app || app === screen.packageName) && (!when || whenHolds(screen, when));
}

export async function askSteps(questions: Questions, holder: string): Promise<object[]> {
  const steps: object[] = [];
  do steps.push(await questions.simpleStep("Then which action?"));
  while (await questions.confirm(`Another step in the ${holder}?`));
  return steps;
}

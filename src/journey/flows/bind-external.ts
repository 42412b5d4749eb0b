import type { BridgeStep, ExternalStep } from "../step-schema.ts";
import type { ExternalFlow } from "./schema.ts";

/** The bridge with an External Flow's steps and checks written into it, in place of the Flow's name. */
export function withExternalFlow({ flow: _, ...bridge }: BridgeStep, flow: ExternalFlow): BridgeStep {
  const { escapedPackageName = flow.escapedPackageName } = bridge;
  const other = escapedPackageName !== flow.escapedPackageName && { flowPackageName: flow.escapedPackageName };
  return { ...bridge, escapedPackageName, ...other, externalSteps: checkedSteps(flow) };
}

function checkedSteps({ expectedEscapeActivity: expectedActivity, steps }: ExternalFlow): ExternalStep[] {
  const [first, ...others] = steps;
  if (!first || !expectedActivity) return steps;
  // A step checks one Activity, so if the first names another, the Flow's needs a step of its own.
  if ((first.expectedActivity ?? expectedActivity) !== expectedActivity) {
    return [{ action: "wait", giveUpAfterMs: 1, expectedActivity }, ...steps];
  }
  return [{ ...first, expectedActivity }, ...others];
}

import { isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { NotYet } from "../step/wait.ts";

export const PERMISSION_HINT =
  "A permission prompt is in front. Grant the permission under `launch.permissions`, or add a step that answers the prompt.";

export interface Place {
  /** Undefined lets any package be in front. */
  packageName: string | undefined;
  activity: string | undefined;
  mismatch: "ACTIVITY_BEFORE_MISMATCH" | "ACTIVITY_AFTER_MISMATCH";
}

/** What is wrong with the Activity in front, if anything. */
export function misplaced(
  { foreground }: ScreenSample,
  { packageName, activity, mismatch }: Place,
): NotYet | undefined {
  if (packageName && foreground.packageName !== packageName && !isPermissionPrompt(foreground)) {
    const seen = `${foreground.packageName} is in front, with ${foreground.activity}`;
    return new NotYet("PACKAGE_ESCAPE", activity ?? packageName, seen, {
      details: { escapedPackageName: foreground.packageName },
    });
  }
  if (activity && foreground.activity !== activity)
    return new NotYet(mismatch, activity, `${foreground.activity} is in front`);
  return undefined;
}

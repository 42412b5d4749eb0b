import { isActivity } from "../../device/parse/activities.ts";
import { isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { NotYet } from "./not-yet.ts";

export interface WantedForeground {
  /** Undefined lets any package be in front. */
  packageName: string | undefined;
  activity: string | undefined;
}

/** What is wrong with the Activity in front, if anything. */
export function foregroundProblem(
  { foreground }: ScreenSample,
  { packageName, activity }: WantedForeground,
  mismatch: "ACTIVITY_BEFORE_MISMATCH" | "ACTIVITY_AFTER_MISMATCH",
): NotYet | undefined {
  if (packageName && foreground.packageName !== packageName && !isPermissionPrompt(foreground)) {
    const seen = `${foreground.packageName} is in front, with ${foreground.activity}`;
    return new NotYet("PACKAGE_ESCAPE", activity ?? packageName, seen, {
      details: { escapedPackageName: foreground.packageName },
    });
  }
  if (!activity || isActivity(foreground, activity)) return undefined;
  return new NotYet(mismatch, activity, `${foreground.activity} is in front`);
}

import { isActivity } from "../../device/parse/activities.ts";
import { isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { NotYet } from "./not-yet.ts";

export interface WantedForeground {
  /** Undefined lets any package be in front. */
  packageName: string | undefined;
  /** Others that will do as well. */
  or?: readonly string[];
  /** It is another app than the one under test, so nothing has escaped if that one is still in front. */
  isOtherApp?: boolean;
  activity: string | undefined;
}

/** What is wrong with the Activity in front, if anything. */
export function foregroundProblem(
  { foreground }: ScreenSample,
  { packageName, or = [], isOtherApp, activity }: WantedForeground,
  mismatch: "ACTIVITY_BEFORE_MISMATCH" | "ACTIVITY_AFTER_MISMATCH",
): NotYet | undefined {
  if (packageName && ![packageName, ...or].includes(foreground.packageName) && !isPermissionPrompt(foreground)) {
    const seen = `${foreground.packageName} is in front, with ${foreground.activity}`;
    if (isOtherApp) return new NotYet(mismatch, packageName, seen, { details: { awaitedPackageName: packageName } });
    return new NotYet("PACKAGE_ESCAPE", activity ?? packageName, seen, {
      details: { escapedPackageName: foreground.packageName },
    });
  }
  if (!activity || isActivity(foreground, activity)) return undefined;
  return new NotYet(mismatch, activity, `${foreground.activity} is in front`);
}

/** Wants one of `apps` in front, or with none, any. `own` is the app under test. */
export function oneOf(apps: readonly string[], own: string, activity: string | undefined): WantedForeground {
  const [packageName, ...or] = apps;
  return { packageName, or, isOtherApp: !apps.includes(own), activity };
}

import { Failure } from "../../platform/failure.ts";
import { type Screen, screenOf } from "../../screen/screen.ts";
import type { UiTree } from "../../screen/tree.ts";
import type { Component } from "../parse/activities.ts";
import type { ScreenSample } from "./sample.ts";
import type { FailedRead } from "./source.ts";

/**
 * What the Activity in front shows in a tree. The same tree gives the `known` Screen again, so that what was worked out
 * about it is not worked out twice.
 */
export function frontScreen(
  tree: UiTree,
  foreground: Component | undefined,
  known: Screen | undefined,
): Pick<ScreenSample, "foreground" | "screen"> | FailedRead {
  const failed = (problem: string): FailedRead => ({ problem: new Failure("UI_SNAPSHOT_FAILED", problem), tree });
  if (!foreground) return failed("no Activity is in front");
  const { packageName } = foreground;
  const screen = known?.tree === tree && known.packageName === packageName ? known : screenOf(tree, packageName);
  return screen ? { foreground, screen } : failed(`no window of ${packageName} could be read`);
}

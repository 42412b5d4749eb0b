import type { Failure } from "../../platform/failure.ts";
import type { UiTree } from "../../screen/tree.ts";
import type { Component } from "../parse/activities.ts";
import type { ScreenSample } from "./sample.ts";

/** A look that shows nothing about the app. Looking again may work. */
export interface FailedRead {
  problem: Failure;
  /** What was read, when the problem is that it lacks the app's window. */
  tree?: UiTree;
}

export interface WatchedApp {
  packageName: string;
  /** Told of the app's processes whenever the source learns them, with the time at which it asked. */
  onPids(pids: number[], askedAt: number): void;
}

/**
 * Where every sample of the screen comes from. A backend that only answers reads is polled. One that is told of changes
 * brings a source of its own, which may give the last screen again with a later time, without reading.
 */
export interface ScreenSource {
  /** The next look, whose tree is no older than `after`. It comes at most once in a display frame. */
  next(after: number, timeoutMs: number): Promise<ScreenSample | FailedRead>;
  /** The Activity that is in front now, without a tree. */
  foreground(): Promise<Component | undefined>;
}

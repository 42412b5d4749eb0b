import { resolve } from "node:path";
import { PathSchema } from "../platform/fields.ts";
import { optional } from "./flags.ts";

export const junitFlag = { junit: optional(PathSchema, "Write JUnit XML to this file; it replaces only a JUnit file") };

/** The `beforeChecks` of a command with `--junit`. */
export async function removeOldReport({ junit, project }: Record<string, unknown>, cwd: string): Promise<void> {
  if (typeof junit !== "string") return;
  const { removeOldJunit } = await import("../report/junit-file.ts");
  removeOldJunit(resolve(cwd, typeof project === "string" ? project : ".", junit));
}

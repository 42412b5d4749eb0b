import { existsSync, realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import type { Command } from "../platform/command.ts";
import { isInside } from "../platform/files.ts";
import { findProject } from "../workspace/find-project.ts";
import { parametersOf } from "./parameters.ts";

type Input = Record<string, unknown>;

/**
 * Commands take their paths from the project, but a person in a subfolder types them from there. This gives the
 * folder to run the command in, and its input with each path starting at the project.
 */
export function enterProject(command: Command, input: Input, cwd: string): { input: Input; cwd: string } {
  if (!("project" in command.input.entries)) return { input, cwd };
  const named = typeof input.project === "string" ? resolve(cwd, input.project) : undefined;
  const root = named ?? findProject(cwd);
  const moved = { ...input };
  for (const { key, isPath } of parametersOf(command)) {
    const move = (value: unknown): unknown =>
      typeof value === "string" && isPath(value) ? fromProject(root, named ?? cwd, value) : value;
    const value = input[key];
    if (value !== undefined) moved[key] = Array.isArray(value) ? value.map(move) : move(value);
  }
  return { input: moved, cwd: named ? cwd : root };
}

function fromProject(root: string, base: string, given: string): string {
  // The docs, hints and answers all spell the workspace's files so, whatever the working folder is.
  if (/^\.taphound([\\/]|$)/.test(given)) return given;
  const path = resolve(base, given);
  if (isInside(root, path)) return base === root ? given : relative(root, path) || ".";
  // Inside a linked project, $PWD has the link's name and the working folder has the real one.
  const realRoot = existsSync(root) && realpathSync(root);
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(folder) && realpathSync(folder) === realRoot) return relative(folder, path) || ".";
  }
  return base === root ? given : path;
}

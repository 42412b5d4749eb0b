import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../platform/failure.ts";
import { listFiles } from "../../platform/files.ts";
import type { Env } from "../../platform/runtime.ts";
import type { Job } from "../run/backends.ts";
import { runProgram } from "../run/program.ts";

const GIT_TIMEOUT_SECONDS = 300;

/** Inside a git hook these name another repository than the site's. */
const REPOSITORY_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export const distOf = (site: string): string => join(site, "dist");

/** The built site's files, by their paths inside dist/. */
export function builtFiles(site: string): string[] {
  const dist = distOf(site);
  if (!existsSync(dist)) return [];
  return listFiles(dist).filter((path) => !path.startsWith(".git/"));
}

export function pagesIn(files: string[]): string[] {
  return files.filter((path) => path.endsWith(".html"));
}

export function notBuilt(site: string, missing: string): Failure {
  return new Failure("CONFIG_INVALID", `${distOf(site)} has no ${missing}.`, {
    hint: "Build the site first, with site.build.",
  });
}

export type Git = (args: string[], env?: Env) => Promise<string>;

/** Runs git in the site's folder and gives its output. It never waits at a password prompt. */
export function gitIn(site: string, job: Job): Git {
  return async (args, extra) => {
    const env = { ...job.env, ...REPOSITORY_VARIABLES, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", ...extra };
    const options = { ...job, env, cwd: site, timeoutSeconds: GIT_TIMEOUT_SECONDS };
    const { stdout, failure } = await runProgram(["git", "-c", "core.fsmonitor=false", ...args], options);
    if (failure) throw failure;
    return stdout.toString().trimEnd();
  };
}

/** For a question that git answers with "no" by failing. */
export function orNothing(answer: Promise<string>): Promise<string | undefined> {
  return answer.catch((error) => {
    if (error instanceof Failure && ["TOOL_FAILED", "ENVIRONMENT_MISSING_TOOL"].includes(error.code)) return undefined;
    throw error;
  });
}

import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { Failure } from "../platform/failure.ts";
import { isInside } from "../platform/files.ts";
import { type Finished, findProgram, run } from "../platform/process.ts";
import type { Env } from "../platform/runtime.ts";
import { quote, shorten } from "../platform/text.ts";

const GIT_TIMEOUT_MS = 60_000;

export interface GitHost {
  env: Env;
  signal: AbortSignal;
}

interface Git {
  attempt(args: string[], input?: string): Promise<Finished>;
  /** Fails if git does. */
  output(args: string[], input?: string): Promise<Finished["stdout"]>;
}

function gitIn(folder: string, { env, signal }: GitHost): Git {
  const program = findProgram("git", env);
  if (!program) throw new Failure("ENVIRONMENT_MISSING_TOOL", "git is not on PATH.", { hint: "Install git." });
  const options = { cwd: folder, env, signal, timeoutMs: GIT_TIMEOUT_MS };
  const attempt: Git["attempt"] = (args, input) =>
    run([program, "--no-replace-objects", "--literal-pathspecs", ...args], { ...options, input });
  return {
    attempt,
    async output(args, input) {
      const { exitCode, stdout, stderr, timedOut } = await attempt(args, input);
      if (exitCode === 0) return stdout;
      const problem = timedOut ? "did not answer" : `failed: ${shorten(stderr.toString().trim(), 300)}`;
      throw new Failure("IO_ERROR", `git ${args[0]} ${problem}`);
    },
  };
}

/** The commit at which the present branch left `ref`, and a way to run git. */
export async function gitSince(
  root: string,
  flag: string,
  ref: string,
  host: GitHost,
): Promise<{ commit: string } & Pick<Git, "output">> {
  const { attempt: git, output } = gitIn(root, host);
  const named = await git(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]);
  if (named.exitCode !== 0) {
    throw new Failure(
      "CONFIG_INVALID",
      `${flag} ${quote(ref)} is no commit in ${root}: ${shorten(named.stderr.toString().trim(), 200)}`,
      {
        hint: "Name a branch, a tag or a commit of the project's git repository. A shallow clone must fetch it first.",
      },
    );
  }
  const tip = named.stdout.toString().trim();
  // A shallow clone may not reach back to the fork.
  const commit = (await git(["merge-base", tip, "HEAD"])).stdout.toString().trim() || tip;
  return { commit, output };
}

export interface Change {
  commit: string;
  /** From the project, so those of the rest of the repository begin with `../`. */
  paths: string[];
  /** The lines that were removed from text files. */
  removed: string;
}

/** All that differs from where the present branch left `ref`, whether it is committed or not. */
export async function changeSince(root: string, ref: string, host: GitHost): Promise<Change> {
  const { commit, output } = await gitSince(root, "--changed", ref, host);
  const diff = ["diff", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv", "--no-color"];
  const [prefix = "", changed, added, patch = ""] = (
    await Promise.all([
      output(["rev-parse", "--show-prefix"]),
      output([...diff, "--name-only", "-z", commit]),
      output([
        "-C",
        (await output(["rev-parse", "--show-cdup"])).toString().trim() || ".",
        "ls-files",
        "--others",
        "--exclude-standard",
        "-z",
      ]),
      output([...diff, "--unified=0", "--diff-filter=MD", commit]),
    ])
  ).map(String);
  const paths = `${changed}${added}`.split("\0").filter(Boolean);
  return {
    commit,
    paths: paths.map((path) => posix.relative(`/${prefix.trim()}`, `/${path}`)),
    removed: patch.match(/^-.*/gm)?.join("\n") ?? "",
  };
}

/** Tells whether git ignores a file under one of `folders`. In a repository this fails if git cannot say. */
export async function ignoredUnder(folders: readonly string[], host: GitHost): Promise<(file: string) => boolean> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const listIn = async (folder: string): Promise<string[]> => {
    const paths = (await gitIn(folder, host).output(args)).toString().split("\0");
    return paths.filter(Boolean).map((path) => join(folder, path));
  };
  const ignored = (await Promise.all(folders.filter(isInRepository).map(listIn))).flat();
  return (file) => ignored.some((each) => isInside(each, file));
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (folder !== dirname(folder) && isInRepository(dirname(folder)));
}

import { posix } from "node:path";
import { Failure } from "../platform/failure.ts";
import { type Finished, findProgram, run } from "../platform/process.ts";
import type { Env } from "../platform/runtime.ts";
import { quote, shorten } from "../platform/text.ts";

const GIT_TIMEOUT_MS = 60_000;

export interface GitHost {
  env: Env;
  signal: AbortSignal;
}

/** The commit at which the present branch left `ref`, and a way to run git that fails if git does. */
export async function gitSince(
  root: string,
  flag: string,
  ref: string,
  { env, signal }: GitHost,
): Promise<{ commit: string; output(args: string[], input?: string): Promise<Finished["stdout"]> }> {
  const program = findProgram("git", env);
  if (!program) throw new Failure("ENVIRONMENT_MISSING_TOOL", "git is not on PATH.", { hint: "Install git." });
  const git = (args: string[], input?: string): Promise<Finished> =>
    run([program, "--no-replace-objects", "--literal-pathspecs", ...args], {
      cwd: root,
      env,
      signal,
      input,
      timeoutMs: GIT_TIMEOUT_MS,
    });
  const output = async (args: string[], input?: string): Promise<Finished["stdout"]> => {
    const { exitCode, stdout, stderr, timedOut } = await git(args, input);
    if (exitCode === 0) return stdout;
    throw new Failure(
      "IO_ERROR",
      `git ${args[0]} ${timedOut ? "did not answer" : `failed: ${shorten(stderr.toString().trim(), 300)}`}`,
    );
  };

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

/** Tells whether git ignores a path under `root`. Outside a repository, or with no git, it ignores none. */
export async function ignoredUnder(root: string, { env, signal }: GitHost): Promise<(path: string) => boolean> {
  const program = findProgram("git", env);
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const listed = program && (await run([program, ...args], { cwd: root, env, signal, timeoutMs: GIT_TIMEOUT_MS }));
  const ignored = listed ? listed.stdout.toString().split("\0").filter(Boolean) : [];
  return (path) => ignored.some((each) => (each.endsWith("/") ? path.startsWith(each) : path === each));
}

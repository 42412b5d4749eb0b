import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../platform/failure.ts";
import { temporaryFile } from "../../platform/files.ts";
import type { Job } from "../run/backends.ts";
import type { Outcome } from "../tool.ts";
import { builtFiles, distOf, type Git, gitIn, notBuilt, orNothing } from "./site.ts";

const BRANCH = "gh-pages";
const REF = `refs/heads/${BRANCH}`;

/** For a machine, such as a CI runner, where git knows no user. */
const FALLBACK_AUTHOR = ["-c", "user.name=TapHound", "-c", "user.email=taphound@localhost"];

/**
 * Commits dist/ on top of origin's gh-pages and pushes it, never by force.
 * The site's own branch, index and files stay as they are.
 */
export async function deploySite(site: string, job: Job): Promise<Outcome> {
  const files = builtFiles(site);
  if (!files.includes("index.html")) throw notBuilt(site, "index.html");
  const git = gitIn(site, job);
  // Git would otherwise take a repository further up, and publish to that one's remote.
  if (!existsSync(join(site, ".git")) || !(await orNothing(git(["remote", "get-url", "origin"])))) {
    const message = `${site} is not the top of a git repository with a remote named origin.`;
    throw new Failure("CONFIG_INVALID", message, {
      hint: "Run `git remote add origin URL` in the site's own repository.",
    });
  }
  const parent = await fetchTip(git);
  const tree = await writeTree(git, distOf(site), files, parent);
  const result = { branch: BRANCH, files: files.length };
  if (parent && tree === (await git(["rev-parse", `${parent}^{tree}`]))) {
    return { output: { status: "unchanged", ...result, commit: parent } };
  }
  const author = (await orNothing(git(["var", "GIT_COMMITTER_IDENT"]))) ? [] : FALLBACK_AUTHOR;
  const commit = await git([
    ...author,
    "commit-tree",
    tree,
    ...(parent ? ["-p", parent] : []),
    "-m",
    "Deploy the site",
  ]);
  await git(["push", "--quiet", "origin", `${commit}:${REF}`]);
  return { output: { status: "deployed", ...result, commit } };
}

async function fetchTip(git: Git): Promise<string | undefined> {
  if (!(await git(["ls-remote", "origin", REF]))) return undefined;
  await git(["fetch", "--quiet", "--no-tags", "origin", REF]);
  return git(["rev-parse", "FETCH_HEAD"]);
}

async function writeTree(git: Git, dist: string, files: string[], parent: string | undefined): Promise<string> {
  using index = temporaryFile("index");
  const staging = {
    GIT_INDEX_FILE: index.path,
    GIT_DIR: await git(["rev-parse", "--absolute-git-dir"]),
    GIT_WORK_TREE: dist,
  };
  const stage = (args: string[]): Promise<string> => git(["-C", dist, ...args], staging);
  const put = (name: string, blob: string) => stage(["update-index", "--add", "--cacheinfo", `100644,${blob},${name}`]);
  await stage(["-c", "core.autocrlf=false", "add", "--all", "--force", "."]);
  // Without this file GitHub Pages drops folders that begin with "_", as Astro's assets do.
  if (!files.includes(".nojekyll")) await put(".nojekyll", await git(["hash-object", "-w", "--stdin"]));
  // GitHub keeps a site's own domain in this file of the branch.
  const domain =
    parent && !files.includes("CNAME") && (await orNothing(git(["rev-parse", "--verify", `${parent}:CNAME`])));
  if (domain) await put("CNAME", domain);
  return await stage(["write-tree"]);
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../workspace/json-file.ts";
import type { Job } from "../run/backends.ts";
import type { Outcome } from "../tool.ts";
import { builtFiles, gitIn, orNothing, pagesIn } from "./site.ts";

export async function siteStatus(site: string, job: Job): Promise<Outcome> {
  const git = gitIn(site, job);
  const [branch, commit, changes, remote] = await Promise.all(
    [
      ["branch", "--show-current"],
      ["rev-parse", "HEAD"],
      ["status", "--porcelain", "--", "."],
      ["remote", "get-url", "origin"],
    ].map((args) => orNothing(git(args))),
  );
  const manifestPath = join(site, "package.json");
  const manifest = (existsSync(manifestPath) ? readJson(manifestPath) : null) as {
    scripts?: { build?: string };
  } | null;
  const files = builtFiles(site);
  const output = {
    site,
    git_repository: changes !== undefined,
    branch: branch || null,
    commit: commit ?? null,
    uncommitted_changes: changes ? changes.split("\n").length : 0,
    // A remote's address can hold a token in place of the user's name.
    remote: remote?.replace(/^(https?:\/\/)[^/]*@/, "$1[REDACTED]@") ?? null,
    build_script: manifest?.scripts?.build ? job.redact.text(String(manifest.scripts.build)) : null,
    dependencies_installed: existsSync(join(site, "node_modules")),
    built: files.includes("index.html"),
    pages: pagesIn(files).length,
  };
  const warnings = [
    !output.build_script && "There is no build script in package.json, so site.build cannot run.",
    !output.remote && "There is no git remote named origin, so site.deploy cannot run.",
  ].filter((warning) => warning !== false);
  return {
    output,
    warnings,
    nextActions: [output.built ? "Run site.check-links." : "With the user's approval, run site.build."],
  };
}

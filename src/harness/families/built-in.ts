import type { Job } from "../run/backends.ts";
import type { Outcome } from "../tool.ts";

/** The capabilities of the built-in manifests that wrap no program. */
export async function runBuiltIn(job: Job): Promise<Outcome> {
  const site = String(job.input.site);
  switch (job.id) {
    case "xhs.select-pending":
      return (await import("./pending.ts")).selectPending(String(job.input.pending_dir));
    case "site.check-links":
      return (await import("./site-links.ts")).checkLinks(site, job.input.base as string | undefined);
    case "site.status":
      return (await import("./site-status.ts")).siteStatus(site, job);
    case "site.deploy":
      return (await import("./site-deploy.ts")).deploySite(site, job);
    default:
      throw new Error(`The built-in capability ${job.id} has no code.`);
  }
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { Parser } from "htmlparser2";
import { Failure } from "../../platform/failure.ts";
import { count, firstOf } from "../../platform/text.ts";
import { failureEnvelope } from "../envelope.ts";
import type { Outcome } from "../tool.ts";
import { builtFiles, distOf, notBuilt, pagesIn } from "./site.ts";

/** Stands for wherever the site is served: links that resolve to it are the local ones. It is never contacted. */
const ORIGIN = "https://site.invalid";
const SHOWN_LINKS = 3;

/** Finds the local links that a static host would answer with 404. `base` is the path that the site is served under. */
export function checkLinks(site: string, base = "/"): Outcome {
  const listed = builtFiles(site);
  const pages = pagesIn(listed);
  if (pages.length === 0) throw notBuilt(site, "HTML pages");
  // Names are compared exactly, as such a host does, whatever this file system allows.
  const files = new Set(listed);
  const prefix = `/${base}/`.replace(/\/+/g, "/");
  const served = (url: URL): boolean => {
    const path = decodePercents(url.pathname);
    if (!`${path}/`.startsWith(prefix)) return false;
    const name = path.slice(prefix.length);
    const index = name === "" || name.endsWith("/") ? `${name}index.html` : `${name}/index.html`;
    return files.has(name) || files.has(index) || files.has(`${name}.html`);
  };
  const missing: { page: string; link: string }[] = [];
  let checked = 0;
  for (const page of pages) {
    const address = new URL((prefix + page).split("/").map(encodeURIComponent).join("/"), ORIGIN).href;
    const { links, baseHref = "" } = linksIn(readFileSync(join(distOf(site), page), "utf8"));
    const from = URL.parse(baseHref, address)?.href ?? address;
    for (const link of links) {
      const url = URL.parse(link, from);
      if (url?.origin !== ORIGIN) continue;
      checked++;
      if (!served(url)) missing.push({ page, link });
    }
  }
  const status = missing.length === 0 ? "passed" : "failed";
  const output = { status, pages: pages.length, links_checked: checked, missing_count: missing.length, missing };
  if (missing.length === 0) return { output };
  const shown = missing.map(({ page, link }) => `${link} in ${page}`);
  const message = `${count(missing.length, "link")} without a target: ${firstOf(shown, SHOWN_LINKS).join(", ")}.`;
  const fix = "Correct them and build again. For a site that is served under a path, give that path as `base`.";
  return { output, failed: failureEnvelope(new Failure("TOOL_FAILED", message, { hint: fix })) };
}

function linksIn(html: string): { links: Set<string>; baseHref?: string } {
  const links = new Set<string>();
  let baseHref: string | undefined;
  new Parser({
    onopentag(tag, { href, src, poster, srcset = "" }) {
      if (tag === "base") {
        baseHref ??= href;
        return;
      }
      for (const link of [href, src, poster, ...addressesIn(srcset)]) {
        if (link && !link.startsWith("#")) links.add(link);
      }
    },
  }).end(html);
  return { links, baseHref };
}

/** An address runs to white space and may hold commas, as a data: one does; its descriptor runs to a comma. */
function addressesIn(srcset: string): string[] {
  return [...srcset.matchAll(/([^\s,]\S*?)(?:,(?=\s|$)|\s[^,]*|$)/g)].map(([, address = ""]) => address);
}

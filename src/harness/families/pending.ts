import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isObject } from "../../platform/exact-json.ts";
import { toFailure } from "../../platform/failure.ts";
import { readJson } from "../../workspace/json-file.ts";
import type { Outcome } from "../tool.ts";

/** The newest post that has no images yet. */
export function selectPending(folder: string): Outcome {
  const posts = readdirSync(folder)
    .filter((name) => /^[^.].*\.json$/.test(name))
    .flatMap((name) => {
      const stat = statSync(join(folder, name), { throwIfNoEntry: false });
      return stat?.isFile() ? { file: join(folder, name), changed: stat.mtimeMs } : [];
    })
    .sort((a, b) => b.changed - a.changed || (a.file < b.file ? 1 : -1));
  const warnings: string[] = [];
  for (const { file } of posts) {
    try {
      const post = readJson(file);
      if (!isObject(post)) warnings.push(`Skipped: ${file} is not a JSON object.`);
      else if (Object.keys(post.images ?? []).length === 0) {
        const output = { status: "selected", pending_file: file, title: post.title ?? null };
        return { output, warnings, nextActions: ["Run xhs.generate-cards with this pending_file."] };
      }
    } catch (error) {
      warnings.push(`Skipped: ${toFailure(error).message}`);
    }
  }
  return { output: { status: "empty" }, warnings };
}

import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../platform/failure.ts";
import { nearest } from "../platform/text.ts";
import { WORKSPACE } from "./layout.ts";

export const PATH_HINT = "Check the path. A relative one starts at --project, or else at the working folder.";

/** The failure for a path that does not exist, with what was probably meant. */
export function missingFile(path: string): Failure {
  const [folder, name] = [dirname(path), basename(path)];
  const twin = [folder, join(folder, WORKSPACE.journeys)].map((place) => nearestFile(place, name)).find(Boolean);
  return new Failure("CONFIG_INVALID", `${path} does not exist.`, {
    hint: twin ? `Did you mean ${twin}?` : PATH_HINT,
  });
}

function nearestFile(folder: string, name: string): string | undefined {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return undefined;
  const stems = readdirSync(folder).flatMap((file) => /^([^.]+)\.json$/.exec(file)?.[1] ?? []);
  const stem = nearest(name.replace(/\.json$/, ""), stems);
  return stem && join(folder, `${stem}.json`);
}

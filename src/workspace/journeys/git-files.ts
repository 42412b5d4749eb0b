import { Failure } from "../../platform/failure.ts";
import { type GitHost, gitSince } from "../git.ts";

const LINK_MODE = "120000";

export interface PastFiles {
  commit: string;
  /** By their paths from the project. */
  files: Map<string, Uint8Array>;
}

/**
 * The files under `places` as they were where the present branch left `ref`, so that what `ref` has gained since does
 * not look removed.
 */
export async function filesSince(
  root: string,
  ref: string,
  places: readonly string[],
  wanted: (path: string) => boolean,
  host: GitHost,
): Promise<PastFiles> {
  const { commit, output } = await gitSince(root, "--since", ref, host);
  const listing = (await output(["ls-tree", "-r", "-z", commit, "--", ...places])).toString();
  const entries = Array.from(listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g), ([, mode, id, path = ""]) => ({
    mode,
    id,
    path,
  }));
  const folderLink = entries.find(
    ({ mode, path }) => (mode === LINK_MODE || mode === "160000") && !/\.\w+$/.test(path),
  );
  if (folderLink) {
    throw new Failure(
      "CONFIG_INVALID",
      `${folderLink.path} is a link or a submodule, whose past git does not keep here.`,
      {
        hint: "Name the real folders of the Journeys as paths, from the repository that holds them.",
      },
    );
  }
  const chosen = entries.filter(({ path }) => wanted(path));
  const requests = chosen.map(({ mode, id, path }) => `${mode === LINK_MODE ? `${commit}:./${path}` : id}\n`);
  const contents = await output(["cat-file", "--batch", "--follow-symlinks"], requests.join(""));
  const files = new Map<string, Uint8Array>();
  let at = 0;
  for (const { path } of chosen) {
    const start = contents.indexOf("\n", at) + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(contents.toString("utf8", at, start))?.[1];
    at = start + Number(size) + 1;
    if (size === undefined || at > contents.length)
      throw new Failure("IO_ERROR", `git cannot give ${path} as it was at ${commit}.`);
    files.set(path, contents.subarray(start, at - 1));
  }
  return { commit, files };
}

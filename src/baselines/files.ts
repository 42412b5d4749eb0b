import { existsSync } from "node:fs";
import { join } from "node:path";
import { BASELINE_NAME } from "../journey/expectations/screenshot.ts";
import type { UiTree } from "../screen/tree.ts";
import { readBytes } from "../workspace/json-file.ts";
import { WORKSPACE } from "../workspace/layout.ts";

export const MAX_BASELINE_BYTES = 64 * 1024 * 1024;

const PATH = /^\.taphound\/baselines\/\d+x\d+-\d+dpi\/(.+)\.png$/;

/** From the project. Each size and density of display has baselines of its own. */
export function baselinePath(name: string, { width, height }: UiTree["display"], dpi: number): string {
  return `${WORKSPACE.baselines}/${width}x${height}-${dpi}dpi/${name}.png`;
}

export function isBaselinePath(path: string): boolean {
  return BASELINE_NAME.test(PATH.exec(path)?.[1] ?? "");
}

export function readBaseline(root: string, path: string): Uint8Array | undefined {
  const file = join(root, path);
  return existsSync(file) ? readBytes(file, { maxBytes: MAX_BASELINE_BYTES }) : undefined;
}

import { posix } from "node:path";
import type { Screen } from "../store/schema.ts";

/** Expo Router's routes: each file under a folder that has a `_layout`. A folder in parentheses is no part of the route. */
export function fileRoutes(paths: readonly string[]): Screen[] {
  const layouts = paths.filter((path) => posix.parse(path).name === "_layout").map((path) => `${posix.dirname(path)}/`);
  const root = layouts.sort((a, b) => a.length - b.length)[0];
  if (!root) return [];
  return paths.flatMap((file): Screen[] => {
    if (!file.startsWith(root) || /\/[_+][^/]*$/.test(file)) return [];
    const route = file.slice(root.length - 1).replace(/\/\([^/]*\)(?=\/)|(\/index)?(\.android|\.native)?\.\w+$/g, "");
    return [{ name: route || "/", kind: "destination", file }];
  });
}

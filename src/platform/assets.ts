import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { Failure } from "./failure.ts";
import { listFiles } from "./files.ts";
import { COMPILED } from "./runtime.ts";

/** What build.ts puts into the binary, beside the helper's APK. Paths start at the repository's root. */
export const ASSET_FOLDERS = ["assets", "skills", "examples/shop"] as const;

export const HELPER_ASSET = "helper.apk";

function assetPath(path: string): string {
  return join(dirname(fileURLToPath(import.meta.url)), COMPILED ? "embedded" : "../..", path);
}

export function readAsset(path: string): Uint8Array {
  return readFileSync(assetPath(path));
}

export function readAssetText(path: string): string {
  return readFileSync(assetPath(path), "utf8");
}

/** Every file under `folder`, at any depth, sorted, as paths that `readAsset` takes. Output of runs is no asset. */
export function listAssets(folder: string): string[] {
  const prefix = folder.replace(/\/?$/, "/");
  const paths = listFiles(assetPath(folder), (_, path) => !(prefix + path).endsWith("/.taphound/build"));
  return paths.map((path) => prefix + path);
}

/** The binary holds it. Elsewhere it comes from agent-device, which only those who want that backend need install. */
export function readHelperApk(): Uint8Array {
  if (COMPILED) return readAsset(HELPER_ASSET);
  const version = manifest.devDependencies["agent-device"];
  const file = `agent-device-android-snapshot-helper-${version}.apk`;
  try {
    // The package exports only its code, whose entry is dist/src/index.js.
    return readFileSync(new URL(`../../android/snapshot-helper/dist/${file}`, import.meta.resolve("agent-device")));
  } catch {
    throw new Failure("UI_BACKEND_UNAVAILABLE", `The resident backend needs the helper of agent-device ${version}.`, {
      hint: `Install agent-device@${version} with npm, beside TapHound. Or use TapHound's binary, or the default backend.`,
    });
  }
}

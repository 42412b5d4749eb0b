import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { findProgram } from "../../platform/process.ts";
import { parseProperties } from "../../platform/properties.ts";
import type { Env } from "../../platform/runtime.ts";
import { validate } from "../../platform/validate.ts";

/** What decides which adb is used. */
export interface AdbPlace {
  env: Env;
  /** The project's folder. */
  root: string;
}

const WordsSchema = v.pipe(v.string(), v.parseJson(), v.array(v.string()), v.nonEmpty());

/** The words that start adb. */
export function findAdb({ env, root }: AdbPlace): string[] {
  const named = env.TAPHOUND_ADB;
  if (named) return named.startsWith("[") ? validate(WordsSchema, named, "TAPHOUND_ADB") : [named];
  // React Native and Flutter keep the Gradle project in android/.
  const ofProject = [root, join(root, "android")].map(sdkInLocalProperties);
  const sdks = [env.ANDROID_HOME, env.ANDROID_SDK_ROOT, ...ofProject, studioSdk(env)];
  const folders = sdks.flatMap((sdk) => (sdk ? join(sdk, "platform-tools") : []));
  const found = findProgram("adb", env, folders);
  if (found) return [found];
  throw new Failure("ENVIRONMENT_MISSING_TOOL", `adb is neither on PATH nor in ${folders.join(" or ")}.`);
}

function sdkInLocalProperties(folder: string): string | undefined {
  try {
    const sdk = parseProperties(readFileSync(join(folder, "local.properties"), "utf8")).get("sdk.dir");
    return sdk && resolve(folder, sdk);
  } catch {
    return undefined;
  }
}

/** Where Android Studio installs the SDK unless it is told otherwise. */
export function studioSdk(env: Env, platform: string = process.platform): string {
  const home = env.HOME || homedir();
  if (platform === "win32") return join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "Android", "Sdk");
  return platform === "darwin" ? join(home, "Library", "Android", "sdk") : join(home, "Android", "Sdk");
}

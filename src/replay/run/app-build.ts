import { resolve } from "node:path";
import { apkHashes, installedApp } from "../../device/app.ts";
import { installApks } from "../../device/install.ts";
import type { Device } from "../../device/open.ts";
import type { Progress } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import { sha256 } from "../../platform/hash.ts";
import { abortable } from "../../platform/time.ts";
import type { Project } from "../../workspace/config.ts";
import { readBytes } from "../../workspace/json-file.ts";

const MAX_APK_BYTES = 2 ** 31 - 1;

export interface BuildFlags {
  apk?: string | string[];
  install?: boolean;
}

/** The build that a run is to test. */
export interface AppBuild {
  /** One APK, or a base and its splits. */
  apks: { path: string; sha256: string }[];
  /** Put it on a device that lacks it. */
  install: boolean;
}

export function readAppBuild({ root }: Project, { apk = [], install = false }: BuildFlags): AppBuild | undefined {
  const paths = [...new Set([apk].flat().map((path) => resolve(root, path)))];
  if (paths.length === 0) {
    if (!install) return undefined;
    throw new Failure("CONFIG_INVALID", "--install needs --apk.", { hint: "Name the APK to install with --apk." });
  }
  const other = install && paths.find((path) => !/\.apk$/i.test(path));
  if (other) {
    const hint = "adb installs only APKs. From an app bundle, make them with `bundletool`.";
    throw new Failure("CONFIG_INVALID", `${other} does not end in .apk.`, { hint });
  }
  const apks = paths.map((path) => ({ path, sha256: sha256(readBytes(path, { maxBytes: MAX_APK_BYTES })) }));
  return { apks, install };
}

/** Fails unless the device holds that very build, after an install if one is allowed. Gives notes for the report. */
export async function requireAppBuild(
  device: Device,
  packageName: string,
  build: AppBuild | undefined,
  progress: Progress,
): Promise<string[]> {
  if (!build) return [];
  const { shell, signal, serial } = device;
  const missingFrom = (hashes: string[]) => build.apks.find(({ sha256 }) => !hashes.includes(sha256));
  const hashes = (): Promise<string[]> =>
    abortable(
      device.facts.then(() => apkHashes(shell, packageName)),
      signal,
    );
  const installed = await hashes();
  const missing = missingFrom(installed);
  if (!missing) return [];
  if (!build.install) {
    const { versionName, lastUpdateTime } = await installedApp(shell, packageName);
    const message = `The device holds another build of ${packageName} (${versionName}, updated ${lastUpdateTime}) than ${missing.path}.`;
    throw new Failure("APP_NOT_INSTALLED", message, {
      details: { expectedSha256: missing.sha256, installedSha256: installed },
    });
  }
  progress(`Installing ${packageName} on ${serial}`);
  await installApks(
    device,
    build.apks.map(({ path }) => path),
  );
  const stray = missingFrom(await hashes());
  if (!stray) return [`${packageName} was installed, because the device did not hold this build.`];
  throw new Failure("APP_NOT_INSTALLED", `${stray.path} was installed, but is no part of ${packageName}.`, {
    hint: "Check `run.packageName` against the APK's application id, which a build type may give a suffix.",
  });
}

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { buildDriver } from "../../driver/build.ts";
import { classPath, compile, fetchTools, javaFiles, runOrThrow, tool } from "../../driver/tools.ts";

const API_DEMOS = "android-apidemos@5.0.0";
const CACHE = join(homedir(), ".cache/taphound-tests", API_DEMOS);
const ANDROID_VERSIONS = { 34: 14, 35: 15 };
export const API_LEVELS = Object.keys(ANDROID_VERSIONS).map(Number);

/** Robolectric takes the resources from the APK, and needs its code as a jar. */
async function fetchApp() {
  const [apk, jar] = [join(CACHE, "package/apks/ApiDemos-debug.apk"), join(CACHE, "code.jar")];
  if (existsSync(jar)) return { apk, jar };
  mkdirSync(CACHE, { recursive: true });
  // Debian's enjarify finds its own modules only with Debian's Python.
  await $`sh -c ${`tar xzf "$(npm pack --silent ${API_DEMOS})" && PYTHON=/usr/bin/python3 enjarify -f -o part.jar package/apks/*.apk`}`
    .cwd(CACHE)
    .quiet();
  renameSync(join(CACHE, "part.jar"), jar);
  return { apk, jar };
}

function librariesOfRobolectric() {
  fetchTools("robolectric");
  return readdirSync(tool("robolectric"))
    .map((name) => tool(`robolectric/${name}`))
    .flatMap((path) => {
      if (!path.endsWith(".aar")) return path.endsWith(".jar") ? [path] : [];
      runOrThrow("python3", "-m", "zipfile", "-e", path, `${path}.unpacked`);
      return [`${path}.unpacked/classes.jar`];
    });
}

function framework(api) {
  const prefix = `android-all-instrumented-${ANDROID_VERSIONS[api]}-`;
  return tool(`frameworks/${readdirSync(tool("frameworks")).find((name) => name.startsWith(prefix))}`);
}

/** Fetches and compiles all that the rig needs. The result gives the command that starts an API level. */
export async function buildRig() {
  // The conversion takes a while, and goes on beside the downloads.
  const converted = fetchApp();
  await Bun.sleep(0);
  fetchTools("frameworks");
  const libraries = librariesOfRobolectric();
  const driver = buildDriver(tool("rig/driver")).classes;
  const classes = tool("rig/classes");
  rmSync(classes, { recursive: true, force: true });
  compile(javaFiles("../test/robolectric/java"), [...libraries, framework(34)], classes);
  const { apk, jar } = await converted;

  return (api) => {
    const properties = {
      "robolectric.enabledSdks": api,
      "robolectric.offline": true,
      "robolectric.dependency.dir": tool("frameworks"),
      "robolectric.windowManager.useRequestedSize": true,
      "rig.apk": apk,
      "rig.driver": driver,
    };
    return [
      "java",
      ...["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m", "-Xmx2g"],
      ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
      ...["-cp", classPath(classes, jar, ...libraries, framework(api)), "rig.Boot"],
    ];
  };
}

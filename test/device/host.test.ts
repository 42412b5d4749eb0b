import { describe, expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { studioSdk } from "../../src/device/adb/find.ts";
import { answerOf, startTaphound, TAPHOUND, taphoundJson, tempFolder } from "../support/cli.ts";
import { id, open, says, sees, shopRig, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

describe.concurrent.skipIf(process.platform === "win32")("adb is found", () => {
  /** Each SDK's adb tells its own name as its version, and lists no device. */
  async function adbFoundAmong(sdks, files = {}) {
    using folder = tempFolder({ "app/settings.gradle": "", ...files });
    for (const sdk of sdks) {
      const script = `#!/bin/sh\n[ "$1" = version ] && echo "Version ${encodeURIComponent(sdk)}"\nexit 0\n`;
      chmodSync(folder.write(`${sdk}/platform-tools/adb`, script), 0o755);
    }
    const env = { TAPHOUND_ADB: "", PATH: "", HOME: folder.path };
    const { checks } = await taphoundJson(["doctor", "--project", "app"], { cwd: folder.path, env });
    const { version, message } = checks.find(({ name }) => name === "adb");
    return version ? decodeURIComponent(version) : message;
  }
  const studio = studioSdk({ HOME: "." });

  test("in Android Studio's default folder", async () => expect(await adbFoundAmong([studio])).toBe(studio));

  test.each([
    ["app/local.properties", "\ufeff# generated\r\nsdk.dir=../Zo\\u00eb\\: sdk\r\n"],
    ["app/android/local.properties", "sdk.dir = ../../Zoë: sdk"],
  ])("through %s first", async (name, text) => {
    expect(await adbFoundAmong([studio, "Zoë: sdk"], { [name]: text })).toBe("Zoë: sdk");
  });

  test("or the places that were searched are named", async () => {
    const said = await adbFoundAmong([], { "app/local.properties": "sdk.dir=/no/sdk" });
    expect(said).toMatch(/neither on PATH nor in \/no\/sdk\/platform-tools or .*Android/);
  });
});

test.each([
  ["linux", "home/Android/Sdk"],
  ["darwin", "home/Library/Android/sdk"],
  ["win32", "local/Android/Sdk"],
])("Android Studio's default SDK folder on %s", (platform, path) => {
  expect(studioSdk({ HOME: "home", LOCALAPPDATA: "local" }, platform)).toBe(join(path));
});

const SANDBOX = ["unshare", "--map-root-user", "--mount"];
const canSandbox = Bun.which("unshare") !== null && Bun.spawnSync([...SANDBOX, "true"]).success;

describe.concurrent.skipIf(!canSandbox)("with the home folder mounted read-only", () => {
  const READ_ONLY_HOME = [...SANDBOX, "sh", "-c", 'mount --bind -o ro "$HOME" "$HOME" && exec "$@"', "sh"];
  const LANDSCAPE = { action: "rotate", orientation: "landscape" };
  const FOREVER = wait(sees(id("never"), { timeoutMs: 60_000 }));
  const UPRIGHT = [open("Options"), wait(says("orientation", "Portrait"))];

  async function machine() {
    const rig = await shopRig({ backend: "system-uiautomator" });
    const disk = tempFolder({ "home/.keep": "", "tmp/.keep": "", "other-tmp/.keep": "" });
    const start = (steps, { sandboxed, tmp = "tmp" }) => {
      const path = rig.project.write(`${crypto.randomUUID()}.json`, { version: 1, name: "test", steps });
      const log = rig.project.write(`${crypto.randomUUID()}.log`, "");
      const folders = { TAPHOUND_HOME: "", HOME: join(disk.path, "home"), TMPDIR: join(disk.path, tmp) };
      const command = ["sh", "-c", 'exec "$@" 2>"$0"', log, ...(sandboxed ? READ_ONLY_HOME : []), ...TAPHOUND];
      const options = { cwd: rig.project.path, env: { ...rig.virtual.env, ...folders }, command };
      const { child, done } = startTaphound(["verify", path, "--json"], options);
      const says = (text) => until(() => readFileSync(log, "utf8").includes(text));
      return { child, says, exitCode: async () => answerOf(await done).exitCode };
    };
    const dispose = () => rig[Symbol.asyncDispose]().then(disk[Symbol.dispose]);
    return { device: rig.device, home: join(disk.path, "home"), start, [Symbol.asyncDispose]: dispose };
  }

  test("verify runs, and writes nothing there", async () => {
    await using pc = await machine();
    expect(await pc.start(UPRIGHT, { sandboxed: true }).exitCode()).toBe(0);
    expect(readdirSync(pc.home)).toEqual([".keep"]);
  });

  test.each([
    ["inside waits for one outside", false, true],
    ["outside waits for one inside", true, false],
    ["inside waits for another inside", true, true],
  ])("a command %s, and undoes its rotation once it is killed", async (_, first, second) => {
    await using pc = await machine();
    const holder = pc.start([LANDSCAPE, FOREVER], { sandboxed: first });
    await until(() => pc.device.settings.get("system/user_rotation") === "1");
    const waiter = pc.start(UPRIGHT, { sandboxed: second });
    await waiter.says(`(pid ${holder.child.pid}) is using`);
    holder.child.kill("SIGKILL");
    expect(await waiter.exitCode()).toBe(0);

    // The user now turns the device, and no old note may turn it back.
    pc.device.putSetting("system/user_rotation", "3");
    for (const sandboxed of [second, first]) await pc.start([wait()], { sandboxed }).exitCode();
    expect(pc.device.settings.get("system/user_rotation")).toBe("3");
  });

  test("a sandbox with a temporary folder of its own still keeps others off the device", async () => {
    await using pc = await machine();
    await pc.start([wait()], { sandboxed: false }).exitCode();
    const holder = pc.start([open("Cart"), FOREVER], { sandboxed: true, tmp: "other-tmp" });
    await until(() => pc.device.events("tap").length > 0);
    const waiter = pc.start([wait()], { sandboxed: false });
    await waiter.says("Waiting for");
    holder.child.kill("SIGKILL");
    expect(await waiter.exitCode()).toBe(0);
  });
});

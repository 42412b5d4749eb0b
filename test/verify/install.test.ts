import { describe, expect, test } from "bun:test";
import { projectOf } from "../suite/support.ts";
import { id, says, sees, wait } from "../support/journeys.ts";
import { POSTCARD, postcardRig } from "../support/postcard.ts";
import { SHOP, simulatedApk, startTestDevice } from "../support/virtual.ts";

const STARTS = [wait(says("title", "Postcards"))];
const flagsFor = ({ project }, ...apks) => ({
  args: ["--install", ...apks.flatMap((apk, at) => ["--apk", project.write(`build/app ${at}.apk`, apk)])],
});

describe.concurrent("--install", () => {
  test.each([false, true])(
    "puts an app on the device, then a new build with its split, and the data stays (stand-in adb: %p)",
    async (standIn) => {
      await using rig = await postcardRig({ installed: false, standIn });
      const first = await rig.verify(STARTS, flagsFor(rig, simulatedApk(POSTCARD, 1, { testOnly: "true" })));
      expect(first.verdict).toBe("passed");

      rig.device.files.write(`/data/user/0/${POSTCARD}/shared_prefs/user.xml`, '<string name="sender">Ada</string>');
      const flags = flagsFor(rig, simulatedApk(POSTCARD, 2), simulatedApk(POSTCARD, 2, { split: "config.en" }));
      const { verdict, report } = await rig.verify([wait(says("sender", "From Ada"))], flags);
      expect([verdict, report.app.versionCode]).toEqual(["passed", 2]);
      expect(rig.device.packages.installed.get(POSTCARD).splitPaths).toHaveLength(1);

      const newSplit = rig.project.write("de.apk", simulatedApk(POSTCARD, 2, { split: "config.de" }));
      const checked = await rig.verify(STARTS, { args: [...flags.args.slice(1), "--apk", newSplit] });
      expect(checked.verdict).toMatch(/^3 APP_NOT_INSTALLED: .*another build .* than .*de\.apk/);
      expect(rig.device.events("install")).toHaveLength(2);
    },
  );

  test.each([
    ["an older build", [simulatedApk(POSTCARD, 0)], "VERSION_DOWNGRADE", "never uninstalls"],
    [
      "another key",
      [{ key: "b" }, { key: "b", split: "x" }].map((marks) => simulatedApk(POSTCARD, 2, marks)),
      "UPDATE_INCOMPATIBLE",
      "never uninstalls",
    ],
    ["another app", [simulatedApk(SHOP, 2)], `is no part of ${POSTCARD}`, "run.packageName"],
  ])("with %s is exit 3, and the device's build stays", async (_, apks, reason, hint) => {
    await using rig = await postcardRig();
    const { verdict, failure } = await rig.verify(STARTS, flagsFor(rig, ...apks));
    expect(verdict).toMatch(new RegExp(`^3 APP_NOT_INSTALLED: .*${reason}`));
    expect(failure.hint).toContain(hint);
    expect(rig.device.packages.installed.get(POSTCARD).versionCode).toBe(1);
    expect(rig.device.events("uninstall", "launch")).toEqual([]);
  });

  test("needs an APK", async () => {
    await using rig = await postcardRig();
    expect((await rig.verify(STARTS, { args: ["--install"] })).verdict).toBe(
      "2 CONFIG_INVALID: --install needs --apk.",
    );
    const bundle = await rig.verify(STARTS, { args: ["--install", "--apk", rig.project.write("app.aab", "")] });
    expect(bundle.verdict).toMatch(/^2 CONFIG_INVALID: .*app\.aab does not end in \.apk/);
  });
});

test.concurrent("a suite installs once, gives no Journey another's state, and goes on after those that the device cannot run", async () => {
  await using virtual = await startTestDevice({ api: 30 });
  const journey = (name, device, shown) => {
    const expectations = Object.entries(shown).map(([key, text]) => sees(id(key), { text, timeoutMs: 300 }));
    return { version: 1, name, launch: { device }, steps: [wait(expectations)] };
  };
  using project = projectOf({
    a: journey("a", { darkMode: true, network: false }, { theme: "Dark", network: "Offline", text_size: "Text 1" }),
    b: journey("b", { locale: "de" }, { title: "Postkarten" }),
    c: journey("c", { locale: "de" }, { title: "Postkarten" }),
    d: journey("d", { fontScale: 2 }, { theme: "Light", network: "Online", text_size: "Text 2" }),
  });
  const apk = project.write("app.apk", simulatedApk(POSTCARD, 1));
  const { exitCode, report } = await project.run(
    ["suite", "--package", POSTCARD, "--install", "--apk", apk],
    virtual.env,
  );
  expect(report.results.map(({ status }) => status)).toEqual(["passed", "error", "error", "passed"]);
  expect(exitCode).toBe(3);
  expect(virtual.device.events("install")).toHaveLength(1);
});

import { describe, expect, test } from "bun:test";
import { click, id, says, sees, wait } from "../support/journeys.ts";
import { POSTCARD, postcardRig, stateOf } from "../support/postcard.ts";
import { until } from "../support/virtual.ts";

const OSLO = { latitude: 59.91, longitude: 10.75 };
const EVERYTHING = { darkMode: true, locale: "de-AT", fontScale: 1.3, network: false, location: OSLO };
const SHOWN = {
  theme: "Dark",
  title: "Postkarten",
  text_size: "Text 1.3",
  network: "Offline",
  place: "At 59.91,10.75",
};
const showsAll = Object.entries(SHOWN).map(([name, text]) => says(name, text));
const soon = (resourceId, text) => sees(id(resourceId), { text, timeoutMs: 300 });
const set = (state, expect = undefined) => ({ action: "setDevice", ...state, expect });

describe.concurrent("the device's state", () => {
  test("holds from the launch, through cleared data, and is put back as the user had it", async () => {
    await using rig = await postcardRig();
    await rig.virtual.shell(
      "cmd uimode night auto; settings put system font_scale 0.85; cmd location set-location-enabled false",
    );
    const found = stateOf(rig.device);
    const { verdict, report } = await rig.verify({
      launch: { clearState: true, device: { ...EVERYTHING, locale: "${LANGUAGE}" } },
      variables: { LANGUAGE: { default: "de-AT" } },
      steps: [wait(showsAll), { action: "relaunch", clearState: true, expect: showsAll }],
    });
    expect(verdict).toBe("passed");
    expect(stateOf(rig.device)).toEqual(found);
    expect(report.environment.changedSettings).toContainEqual(
      expect.objectContaining({ name: "darkMode", from: "auto", to: "yes" }),
    );
  });

  test("is changed by steps, also behind the app, and a lost permission restarts it", async () => {
    await using rig = await postcardRig();
    rig.project.write("cat.jpg", "a cat");
    const found = stateOf(rig.device);
    const { activities, timing } = rig.device;
    const kill = activities.kill.bind(activities);
    // Android posts the kill to another thread, so it may come after `pm revoke` has returned.
    rig.device.onEvent = (event) => {
      if (event.kind === "permission" && !event.granted)
        activities.kill = (name) => timing.after(300, () => kill(name));
    };
    const { verdict, report } = await rig.verify([
      click(id("stamp"), says("stamp", "Stamps: 1")),
      set(EVERYTHING, [...showsAll, says("stamp", "Stamps: 1")]),
      { action: "pressKey", key: "home" },
      set({ network: true, permissions: ["CAMERA"], files: [{ from: "cat.jpg", to: "/sdcard/Download/cat.jpg" }] }),
      {
        action: "relaunch",
        keepRunning: true,
        expect: [soon("network", "Online"), says("camera", "Camera allowed"), says("photos", "cat.jpg")],
      },
      set({ permissions: { CAMERA: "deny" } }, [says("camera", "No camera"), says("stamp", "Stamps: 0")]),
      set({ permissions: ["all"] }, says("camera", "Camera allowed")),
    ]);
    expect(verdict).toBe("passed");
    expect(report.notes).toContainEqual(expect.stringContaining("Android restarted the app"));
    expect(stateOf(rig.device)).toEqual(found);
  });

  test("fails an app that ignores any part of it", async () => {
    await using rig = await postcardRig({ bugs: ["ignored-state"] });
    const all = { ...SHOWN, camera: "Camera allowed" };
    const expectations = Object.entries(all).map(([name, text]) => soon(name, text));
    const { verdict } = await rig.verify([set({ ...EVERYTHING, permissions: ["CAMERA"] }, expectations)]);
    expect(verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
    for (const [name, text] of Object.entries(all)) expect(rig.device.truth().texts[name]).not.toBe(text);
  });

  test("fails an app that loses its screen's state when the configuration changes", async () => {
    await using rig = await postcardRig({ bugs: ["lost-state"] });
    const stamped = click(id("stamp"), says("stamp", "Stamps: 1"));
    const { verdict } = await rig.verify([stamped, set({ darkMode: true }, soon("stamp", "Stamps: 1"))]);
    expect(verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED: .*Stamps: 0/);
  });

  test.each([
    ["without airplane mode for the shell", { api: 26 }, "true", false],
    ["with Wi-Fi off", {}, "svc wifi disable", false],
    ["with Wi-Fi on in airplane mode", {}, "cmd connectivity airplane-mode enable; svc wifi enable", false],
    ["in airplane mode", {}, "cmd connectivity airplane-mode enable", true],
  ])("the network of a device %s is switched, and put back", async (_, options, command, network) => {
    await using rig = await postcardRig(options);
    await rig.virtual.shell(command);
    await until(() => rig.device.radios.online !== network);
    const found = stateOf(rig.device).settings;
    const steps = [wait(soon("network", network ? "Online" : "Offline"))];
    expect((await rig.verify({ launch: { device: { network } }, steps })).verdict).toBe("passed");
    expect(stateOf(rig.device).settings).toEqual(found);
  });

  test.each([
    [{ locale: "de" }, { api: 32 }, "takes API 33"],
    [{ location: OSLO }, { api: 30 }, "takes API 31"],
    [{ location: OSLO }, { faults: ["vendor-restricted"] }, "does not let adb"],
    [{ darkMode: true }, { faults: ["night-mode-locked"] }, "is locked"],
    [{ network: false }, { phone: true, serial: "phone.test:5555" }, "adb reaches it over its network"],
  ])("%j on %j is exit 3, and leaves nothing changed", async (device, options, reason) => {
    await using rig = await postcardRig(options);
    const found = stateOf(rig.device);
    const { verdict, output } = await rig.verify({ launch: { device: { ...device, fontScale: 2 } }, steps: [wait()] });
    expect(verdict).toMatch(new RegExp(`^3 DEVICE_UNSUPPORTED: .*${reason}`));
    expect(output).not.toContain("could not put back");
    expect(stateOf(rig.device)).toEqual(found);
  });
});

describe.concurrent("a run that is ended from outside", () => {
  const files = ["cat", "dog"].map((name) => ({ from: "pet.jpg", to: `/sdcard/Pictures/${name}.jpg` }));
  const journey = {
    launch: { device: EVERYTHING, files },
    steps: [wait(sees({ text: "Never" }, { timeoutMs: 20_000 }))],
  };

  test("by Ctrl-C, in the middle of a change, puts everything back", async () => {
    await using rig = await postcardRig();
    rig.project.write("pet.jpg", "a pet");
    const found = stateOf(rig.device);
    const { child, done } = rig.start({ launch: { files }, steps: [set(EVERYTHING)] });
    await until(() => rig.device.locations.shellMode);
    child.kill("SIGINT");
    expect((await done).stdout).toContain("INTERRUPTED");
    await until(() => rig.device.radios.online);
    expect(stateOf(rig.device)).toEqual(found);
  });

  test("by a kill is undone by the next, which keeps a file that the user has replaced since", async () => {
    await using rig = await postcardRig();
    rig.project.write("pet.jpg", "a pet");
    const { child, done } = rig.start(journey);
    await until(() => rig.device.activities.processes.has(POSTCARD));
    child.kill("SIGKILL");
    await done;
    rig.device.files.write(files[1].to, "the user's own");
    const fresh = { theme: "Light", title: "Postcards", text_size: "Text 1", network: "Online", photos: "dog.jpg" };
    const { verdict } = await rig.verify([wait(Object.entries(fresh).map(([name, text]) => soon(name, text)))]);
    expect(verdict).toBe("passed");
    expect(rig.device.files.list("/sdcard/Pictures")).toEqual(["dog.jpg"]);
    expect(rig.device.locations.testProviders.size).toBe(0);
  });
});

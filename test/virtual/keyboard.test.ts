import { expect, test } from "bun:test";
import { reportedWindows } from "../../src/virtual/ui/xml.ts";
import { until } from "../support/virtual.ts";
import { directDevice } from "./direct.ts";

const topIn = (windows) => windows.find(({ kind }) => kind === "keyboard")?.root.box.top;

test.concurrent.each([
  [33, true],
  [32, false],
])("on API %i, that accessibility lists the keyboard where its slide began is %j", async (api, stale) => {
  using d = directDevice({ api, profile: "emulator" });
  const { display } = d.device;
  const { keyboard } = display;
  const [lowest, highest] = [display.content.bottom - 1, display.content.bottom - 864];
  /** The listed places in the first 200 ms of a slide. */
  async function listedPlaces() {
    const places = new Set();
    for (const began = performance.now(); performance.now() - began < 200; await Bun.sleep(5)) {
      places.add(topIn(reportedWindows(display.frame())));
    }
    await until(() => display.quietMs() > 0);
    return [...places];
  }
  keyboard.request(true);
  expect([keyboard.requested, keyboard.takeBack()]).toEqual([true, false]);
  await until(() => keyboard.up);
  expect(Bun.deepEquals(await listedPlaces(), [lowest])).toBe(stale);
  expect(topIn(reportedWindows(display.frame()))).toBe(highest);

  expect([keyboard.takeBack(), keyboard.takeBack(), keyboard.requested]).toEqual([true, false, false]);
  expect(Bun.deepEquals(await listedPlaces(), [highest])).toBe(stale);
  expect(topIn(reportedWindows(display.frame()))).toBeUndefined();
});

test.concurrent.each([
  [{ api: 34 }, "", "ok"],
  [{ api: 33 }, "hi", "hiok"],
  [{ api: 36, phone: true }, "hi", "hiok"],
  [{ api: 36, handwriting: false }, "hi", "hiok"],
])("on %j, the keys after the first tap on a field leave %j in it", async (options, first, afterBack) => {
  using d = directDevice({ handwriting: true, ...options });
  await d.open("open_note", "note_field");
  await until(() => d.device.display.keyboard.up);
  await d.sh("input text hi");
  expect(d.device.truth().fields.note_field).toBe(first);
  await d.sh("input keyevent BACK; input text ok");
  expect(d.device.truth().fields.note_field).toBe(afterBack);
});

test.concurrent("a password shows its last key for a moment", async () => {
  using d = directDevice();
  await d.open("open_login", "password");
  await d.sh("input text abc");
  expect(d.device.truth().texts.password).toBe("••c");
  await until(() => d.device.truth().texts.password === "•••");
});

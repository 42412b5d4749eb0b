import { expect, test } from "bun:test";
import { ADD_TO_CART, open, shopRig } from "../support/journeys.ts";

const appiumRig = () => shopRig({ appium: true, backend: "appium-uiautomator2" });
const opened = ({ device }) => device.events("appium").filter(({ request }) => request === "POST /session").length;

test.concurrent("Appium is told where our adb server is", async () => {
  await using rig = await appiumRig();
  let capabilities = {};
  rig.device.onEvent = ({ kind }) => {
    if (kind === "tap") [{ capabilities }] = rig.virtual.appium.sessions.values();
  };
  expect((await rig.verify([open("Search")])).verdict).toBe("passed");
  expect(capabilities["appium:adbPort"]).toBe(rig.virtual.port);
  expect(capabilities).not.toContainKey("appium:remoteAdbHost");
});

test.concurrent("a session that timed out is opened again, and no action is repeated", async () => {
  await using rig = await appiumRig();
  const timeOutAt = new Set(["open_search", "add_to_cart"]);
  rig.device.onEvent = ({ kind, id }) => kind === "tap" && timeOutAt.has(id) && rig.virtual.appium.timeOut();
  expect((await rig.verify(ADD_TO_CART)).verdict).toBe("passed");
  expect(rig.tapped()).toEqual(["open_search", "search_field", "search_submit", "result_row", "add_to_cart"]);
  expect(opened(rig)).toBe(3);
  expect(rig.virtual.appium.sessions.size).toBe(0);
});

test.concurrent("a new session that is gone at once is exit 3, and no third is opened", async () => {
  await using rig = await appiumRig();
  rig.device.onEvent = ({ request }) => request?.endsWith("/settings") && rig.virtual.appium.timeOut();
  expect((await rig.verify([open("Search")])).verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE: .*invalid session id/);
  expect(opened(rig)).toBe(2);
});

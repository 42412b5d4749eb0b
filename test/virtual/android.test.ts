import { expect, test } from "bun:test";
import { decode } from "fast-png";
import { SHOP, until } from "../support/virtual.ts";
import { directDevice } from "./direct.ts";

const it = test.concurrent;
const DUMP = "uiautomator dump /dev/tty";

it.each([
  [28, 0, "ThisTime", true],
  [35, 1, "LaunchState: COLD", false],
])("answers am and dumpsys as API %d does", async (api, missingStatus, launchLine, focusInWindows) => {
  using d = directDevice({ api });
  expect((await d.run(`am start -W -n ${SHOP}/.Nope`)).status).toBe(missingStatus);
  expect(await d.sh(`am start -W -n ${SHOP}/.HomeActivity`)).toContain("not exported");
  expect(await d.sh(`am start -W -n ${SHOP}/.SplashActivity`)).toContain(launchLine);
  expect(await d.sh(`am start -W -n ${SHOP}/.SplashActivity`)).toContain("Warning: Activity not started");
  await d.centre("home_title");
  expect(await d.sh("dumpsys activity activities")).toMatch(
    /\n {2}ResumedActivity: ActivityRecord\{\w+ u0 com.example.shop\/.HomeActivity t/,
  );
  expect((await d.sh("dumpsys window windows")).includes("mCurrentFocus")).toBe(focusInWindows);
});

it("keeps the cart over a restart, but not over pm clear", async () => {
  using d = directDevice();
  await d.open("open_catalog", "Row 2", "add_to_cart", "delete_item", "Cancel");
  await d.sh(`am force-stop ${SHOP}`);
  expect(d.device.truth()).toMatchObject({ cart: ["Row 2"], pid: undefined });
  await d.sh(`pm clear ${SHOP}`);
  expect(d.device.truth().cart).toEqual([]);
});

it("passes on extras and links", async () => {
  using d = directDevice();
  await d.sh(`am start -n ${SHOP}/.SplashActivity --es user Ada --ez debug true`);
  await d.centre("Hello, Ada");
  expect(d.device.truth().texts.launch_extras).toBe("debug=true (boolean), user=Ada (string)");
  await d.sh(`am start -W -a android.intent.action.VIEW -d 'https://shop.example.com/search?x=1&q=hat' ${SHOP}`);
  await d.centre("2 results");
  expect(await d.sh("am start -W -d other://x/y")).toContain("unable to resolve Intent { dat=other://x/... flg=");
});

it("returns from the camera, the picker and the permission prompt", async () => {
  using d = directDevice();
  await d.open("open_profile", "take_photo", "shutter_button", "pick_file", "item_receipt", "use_location", "Allow");
  expect((await d.sh("logcat -d -v raw -b main -s ShopProfile")).split("\n")).toEqual([
    "Photo attached",
    "Picked receipt.pdf",
    "Location allowed",
    "",
  ]);
});

it("lets a quick swipe glide for screens, and a slow one not", async () => {
  const firstRowAfter = async (ms) => {
    using d = directDevice();
    await d.open("open_catalog");
    await d.centre("catalog_list");
    await d.sh(`input swipe 540 2000 540 1000 ${ms}`);
    await d.centre("catalog_list");
    return Number(d.find("row_title").view.text.slice(4));
  };
  const [quick, slow] = await Promise.all([firstRowAfter(100), firstRowAfter(1500)]);
  expect(quick).toBeGreaterThan(25);
  expect(slow).toBe(6);
});

it("gives a touch to whatever is on top", async () => {
  using d = directDevice();
  await d.open("open_note", "note_field");
  await until(() => d.device.display.keyboard.up && d.device.display.quietMs() > 0);
  await d.tap("save_note");
  expect(d.device.events("tap").at(-1).window).toBe("keyboard");
  await d.sh("input keyevent BACK BACK");
  await d.tap("open_inbox", "load_more");
  expect(d.device.events("tap").at(-1).id).toBe("compose_fab");
});

it("garbles a price typed in one burst, and formats a card", async () => {
  using d = directDevice();
  await d.open("open_sell", "price_field");
  await d.sh("input text 148.25");
  expect(d.device.truth().fields.price_field).toBe("14.825");
  await d.sh(
    "input keyevent MOVE_END DEL DEL DEL DEL; for c in 8 . 2 5; do input text $c; done; input keyevent TAB; input text 123456",
  );
  expect(d.device.truth().fields).toMatchObject({ price_field: "148.25", card_field: "1234 56" });
});

it("tells gestures apart", async () => {
  using d = directDevice();
  await d.open("open_gestures");
  const [hold, from, to] = [await d.centre("long_target"), await d.centre("drag_source"), await d.centre("drop_zone")];
  const path = `${from.x} ${from.y} ${to.x} ${to.y}`;
  await d.sh(
    `input swipe ${hold.x} ${hold.y} ${hold.x} ${hold.y} 600; input swipe ${path}; input draganddrop ${path}; input swipe 900 1500 100 1500`,
  );
  expect(await d.sh("logcat -d -v raw -b main -s ShopGestures")).toBe("Long pressed\nDropped\n");
  expect(d.device.truth().texts.page_title).toBe("Page 2");
});

it("rotates only while auto-rotation is off", async () => {
  using d = directDevice();
  await d.sh("settings put system user_rotation 1");
  expect(d.device.truth().rotation).toBe(0);
  await d.sh("settings put system accelerometer_rotation 0");
  expect(await d.sh(DUMP)).toMatch(/<hierarchy rotation="1">.*?bounds="\[0,0\]\[2400,1080\]"/);
  expect(decode((await d.run("screencap -p")).bytes)).toMatchObject({ width: 2400, height: 1080, channels: 4 });
});

it("dumps a cold WebView without children, then its link with empty bounds", async () => {
  using d = directDevice();
  await d.open("open_help");
  expect(await d.sh(DUMP)).not.toContain("Imprint");
  expect(await d.sh(DUMP)).toMatch(/text="Imprint"[^>]*bounds="\[0,0\]\[0,0\]"/);
});

it("leaves the old file in place when a screen never rests", async () => {
  using d = directDevice();
  await d.sh("uiautomator dump");
  await d.open("open_player");
  expect(await d.run("uiautomator dump")).toMatchObject({ output: "ERROR: could not get idle state.\n", status: 0 });
  expect(await d.sh("cat /sdcard/window_dump.xml")).toContain("com.android.launcher3");
});

it.each([
  ["crash", /E AndroidRuntime: Process: com.example.shop, PID: \d+/],
  ["native-crash", /F libc {4}: Fatal signal 11 .*\(om.example.shop\)\n.*>>> com.example.shop <<</s],
  ["process-death", /Process com.example.shop \(pid \d+\) has died/],
  ["anr", /E ActivityManager: ANR in com.example.shop/],
])("logs the fault %s", async (fault, pattern) => {
  using d = directDevice({ faults: [`${fault}:2`] });
  await d.open("open_cart");
  expect(d.device.events("fault")).toEqual([]);
  await d.tap("cart_title");
  await until(() => !d.device.truth().pid || d.device.truth().dialog);
  expect(await d.sh("logcat -d")).toMatch(pattern);
});

it("changes the Activity before the screen under late-redraw", async () => {
  using d = directDevice({ faults: ["late-redraw"] });
  await d.sh(`am start -n ${SHOP}/.SplashActivity`);
  const { x, y } = await d.centre("open_cart");
  d.device.touchscreen.tap(x, y);
  expect(d.device.truth()).toMatchObject({ activity: `${SHOP}.CartActivity`, texts: { home_title: "Shop" } });
  await d.centre("cart_title");
});

it("keeps a flooded log to the size of its buffer", async () => {
  using d = directDevice({ faults: ["log-flood", "old-log"] });
  await d.sh(`am start -n ${SHOP}/.SplashActivity; logcat -e 'record 9000$' -m 1`);
  const log = await d.sh("logcat -d -b main");
  expect(log).not.toContain("results loaded");
  expect(log.split("\n").length).toBeLessThan(5000);
});

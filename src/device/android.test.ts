import { describe, expect, test } from "bun:test";
import { APP, hierarchy, node, screenFrom, window } from "../../test/support/screens.ts";
import { touchPoint } from "../screen/reach.ts";
import { screenOf } from "../screen/screen.ts";
import { freeArea } from "../screen/scrolling.ts";
import { Shell } from "./adb/shell.ts";
import { clearAppData, installedApp, requireAwake, setPermissions } from "./app.ts";
import { shellInput } from "./backends/shell-input.ts";
import { singleWindowReader } from "./windows.ts";

/** Answers each command by how it starts. */
function shellSaying(answers = {}) {
  const sent = [];
  const attempt = async (command) => {
    sent.push(command);
    return { output: Object.entries(answers).find(([start]) => command.startsWith(start))?.[1] ?? "", exitCode: 0 };
  };
  return Object.assign(new Shell(), { sent, attempt });
}

test("the numbers that API 36 prints for groups of displays do not say whether the screen is on", async () => {
  const awake = (state) =>
    requireAwake(shellSaying({ "dumpsys power": `  mWakefulness=${state}\n  mWakefulness=1\n  mWakefulness=0\n` }));
  expect(await awake("Awake")).toBeUndefined();
  for (const state of ["Asleep", "Dozing", "Dreaming"]) await expect(awake(state)).rejects.toThrow("screen is off");
});

test("data and permissions are those of the user in front, and never a guess", async () => {
  const shell = shellSaying({ "am get-current-user": "10\n", "pm clear": "Success\n" });
  await clearAppData(shell, "a.b");
  await setPermissions(shell, "a.b", new Map([["x.CAMERA", true]]));
  expect(shell.sent.filter((command) => command.startsWith("pm"))).toEqual([
    "pm clear --user 10 a.b",
    expect.stringContaining("pm grant --user 10 a.b x.CAMERA"),
  ]);
  await expect(clearAppData(shellSaying({ "pm clear": "Success\n" }), "a.b")).rejects.toThrow("which user");
});

test("a missing app is told from its debug build", async () => {
  const shell = shellSaying({ "pm list": "package:org.other.notes\npackage:com.acme.shop.debug\n" });
  await expect(installedApp(shell, "com.acme.shop")).rejects.toThrow("Did you mean com.acme.shop.debug?");
  await expect(installedApp(shell, "net.nothing.like")).rejects.toThrow(/on the device\.$/);
});

test("before API 30, where the system's hold is long enough, a drag is one command", async () => {
  const shell = shellSaying();
  await shellInput(shell, 29).stroke({ from: { x: 1, y: 2 }, to: { x: 3, y: 4 }, durationMs: 300, style: "drag" });
  expect(shell.sent).toEqual(["input draganddrop 1 2 3 4 300"]);
});

const BUTTON = node({ text: "OK", clickable: true, at: [400, 1500, 600, 1600] });
const FREE = { point: { x: 500, y: 1550 } };

function reachOfButton(screen) {
  const button = screen.nodes.find(({ text }) => text === "OK");
  return button ? touchPoint(screen, button) : "hidden";
}

describe("the windows over a dump", () => {
  const listed = (title, owner, type, flags, region) =>
    `Window{1 u0 ${title}}:\n package=${owner}\n ty=${type}\n fl=${flags}\n touchable region=SkRegion(${region})\n isReadyForDisplay()=true\n`;
  const keyboard = (region) => listed("InputMethod", "ime", "INPUT_METHOD", "NOT_FOCUSABLE", region);
  const overlay = (flags) => listed("Filter", "dimmer", "APPLICATION_OVERLAY", flags, "(0,0,1000,2000)");
  const LOW = "(0,1200,1000,2000)";
  const ACTIVITY = listed("Main", APP, "BASE_APPLICATION", "81810100", "(0,0,1000,2000)");
  const covered = (words) => ({ coveredBy: expect.stringContaining(words), keyboard: false });

  test.each([
    ["a docked keyboard", [keyboard(LOW)], "hidden"],
    ["a floating keyboard and its bar", [keyboard("(0,900,150,1400)(0,1900,1000,2000)")], FREE],
    ["a keyboard behind a dialog", [listed("Ask", APP, "APPLICATION", "ALT_FOCUSABLE_IM", LOW), keyboard(LOW)], FREE],
    ["an overlay whose bare hex flags let touches through", [overlay("1800518")], FREE],
    ["an overlay that takes touches", [overlay("1800508")], covered("dimmer")],
    ["suggestions", [listed("PopupWindow:1", APP, "APPLICATION_PANEL", "NOT_FOCUSABLE", LOW)], covered(APP)],
    ["a taskbar", [listed("Taskbar", "home", "NAVIGATION_BAR_PANEL", "NOT_FOCUSABLE", LOW)], covered("home")],
  ])("%s", async (_, above, reach) => {
    const windows = [...above, ACTIVITY].map((block, at) => `  Window #${at} ${block}`).join("");
    const read = singleWindowReader(shellSaying({ "dumpsys window": windows, "wm size": "Physical size: 1000x2000" }));
    expect(reachOfButton(screenOf(await read(hierarchy(node({}, BUTTON))), APP))).toEqual(reach);
  });
});

test("a keyboard that the helper calls no rectangle covers only its panels", () => {
  const panel = (at) => node({ package: "ime", at }, node({ package: "ime", clickable: true, at }));
  const under = (isRect) =>
    screenFrom(
      window(
        2,
        false,
        { package: "ime", "window-bounds": "[0,900][1000,2000]", "window-region-rect": isRect },
        node({ package: "ime", at: [0, 1450, 1000, 1900] }),
        panel([0, 900, 150, 1400]),
        panel([0, 1900, 1000, 2000]),
      ),
      window(1, true, {}, BUTTON),
    );
  expect(reachOfButton(under(true))).toBe("hidden");
  expect(reachOfButton(under(false))).toEqual(FREE);
  expect(freeArea(under(false), undefined)).toEqual({ left: 150, top: 0, right: 1000, bottom: 1900 });
});

import { expect, test } from "bun:test";
import { parseTree } from "../../screen/parse-tree.ts";
import { screenOf } from "../../screen/screen.ts";
import { checkAgainstSnapshot } from "./prepare.ts";
import { hierarchyOf } from "./window-hierarchy.ts";

const screen = screenOf(parseTree('<hierarchy><node package="a.b" bounds="[0,0][9,9]"/></hierarchy>'), "a.b");
const base = {
  id: "1",
  title: "Main",
  packageName: "a.b",
  type: "BASE_APPLICATION",
  visible: true,
  touchable: true,
  focusable: true,
};
const popup = { ...base, id: "2", type: "APPLICATION_PANEL", focusable: false };
const judge = (windows, backend) => hierarchyOf(windows, screen, backend, { mask: (text) => text });

test.each([
  [[base], "resident", "complete", undefined],
  [[{ ...base, type: "APPLICATION" }, base], "resident", "complete", undefined],
  [[{ ...popup, type: "TOAST" }, { ...popup, touchable: false }, base], "resident", "complete", undefined],
  [[popup, base], "resident", "incomplete", "APP_WINDOW_WITHOUT_SEMANTIC_ROOT"],
  [[{ ...popup, type: "1000" }, base], "system-uiautomator", "incomplete", "APP_WINDOW_NOT_ACCESSIBILITY_READABLE"],
  [[base], "system-uiautomator", "unknown", "SEMANTIC_WINDOW_IDS_UNAVAILABLE"],
  [[], "resident", "unknown", "WINDOW_TOPOLOGY_UNAVAILABLE"],
])("case %#", (windows, backend, status, code) => {
  const hierarchy = judge(windows, backend);
  expect([hierarchy.status, hierarchy.diagnostics[0]?.code]).toEqual([status, code]);
});

test("a window that cannot be read blocks every step but those that get rid of it", () => {
  const snapshot = { activity: "a.b.Main", windowHierarchy: judge([popup, base], "system-uiautomator") };
  expect(() => checkAgainstSnapshot({ action: "click", locator: { text: "x" } }, snapshot)).toThrow(
    expect.objectContaining({ code: "WINDOW_HIERARCHY_INCOMPLETE" }),
  );
  expect(() => checkAgainstSnapshot({ action: "back" }, snapshot)).not.toThrow();
});

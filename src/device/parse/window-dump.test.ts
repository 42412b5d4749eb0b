import { expect, test } from "bun:test";
import { APP, hierarchy, node } from "../../../test/support/screens.ts";
import { parseTree, withCoveringWindows } from "../../screen/parse-tree.ts";
import { screenOf } from "../../screen/screen.ts";
import { withPopups } from "../popups.ts";
import { parseWindowDump } from "./window-dump.ts";
import { parseFocus } from "./windows.ts";

const windowOf = (type, focused, root, children = "") =>
  `<window index="0" title="a &gt; b" focused="${focused}" accessibility-focused="true" type="TYPE_${type}">${children}<hierarchy rotation="0">${root}</hierarchy></window>`;
const displays = (...lists) =>
  `<displays>${lists.map((windows, id) => `<display id="${id}">${windows.join("")}</display>`).join("")}</displays>`;

const POPUP = node({ text: "Shorts", at: [0, 400, 1000, 600] });
const pageOf = (...labels) => node({}, ...labels.map(([text, top]) => node({ text, at: [0, top, 1000, top + 100] })));
const dumpWith = (page) => {
  const popup = windowOf("APPLICATION", false, POPUP);
  return displays(
    ['<window index="0" focused="false" type="TYPE_SYSTEM" />', popup, windowOf("APPLICATION", true, page, popup)],
    [windowOf("APPLICATION", true, node({ text: "Cover screen" }))],
  );
};

test("a dump of all windows gives each of the main display's once", () => {
  const page = pageOf(["Search", 100]);
  expect(parseWindowDump(dumpWith(page))).toEqual([
    { focused: false, isApp: true, root: POPUP },
    { focused: true, isApp: true, root: page },
  ]);
});

test("a popup is read into the earlier dump, which still has what lies under it, unless the page has changed", () => {
  const bounds = { left: 0, top: 400, right: 1000, bottom: 600 };
  const unread = { kind: "app", packageName: APP, bounds, focused: false, nodes: [] };
  const tree = withCoveringWindows(parseTree(hierarchy(pageOf(["Search", 100], ["Under", 450]))), [unread]);
  const { nodes } = screenOf(withPopups(tree, dumpWith(pageOf(["Search", 100]))), APP);
  expect(nodes.flatMap(({ text }) => text ?? [])).toEqual(["Shorts", "Search", "Under"]);
  expect(() => withPopups(tree, dumpWith(pageOf(["Results", 100])))).toThrow("the screen changed");
});

test("the focus is the main display's, even when it has none", () => {
  const other = "Display: mDisplayId=2\n  mCurrentFocus=Window{1 u0 Cover}\n";
  expect(parseFocus(`${other}Display: mDisplayId=0\n  mCurrentFocus=Window{2 u0 Main}\n`)).toBe("Main");
  expect(parseFocus(`Display: mDisplayId=0\n  mCurrentFocus=null\n${other}`)).toBeUndefined();
});

import { expect, test } from "bun:test";
import { parseTree } from "../../screen/parse-tree.ts";
import { screenOf } from "../../screen/screen.ts";
import { parseStep } from "../proposal/parse.ts";
import { riskOf } from "./risk.ts";

let top = 0;
function node(attributes, children = "") {
  const bounds = children.match(/bounds="[^"]+"/)?.[0] ?? `bounds="[0,${top}][1000,${top + 100}]"`;
  if (!children) top += 100;
  return `<node package="com.pay.app" enabled="true" ${attributes} ${bounds}>${children}</node>`;
}
const screen = screenOf(
  parseTree(
    `<hierarchy><node package="com.pay.app" enabled="true" bounds="[0,0][1000,1000]">${[
      node('resource-id="com.pay.app:id/next" text="Next" clickable="true"'),
      node('resource-id="primary" clickable="true"', node('text="Löschen"')),
      node('resource-id="erase_row" clickable="true"', node('text="Row"')),
      node('resource-id="icon_button" clickable="true"', node('content-desc="Remove"')),
      node('resource-id="message_to_send" class="android.widget.EditText" text="pay" clickable="true"'),
    ].join("")}</node></hierarchy>`,
  ),
  "com.pay.app",
);

const ALLOWED = ["click", "inputText", "pressKey", "relaunch", "swipe", "wait"];
const click = (locator) => ({ action: "click", locator });
const [next, primary] = [{ resourceId: "com.pay.app:id/next" }, { resourceId: "primary" }];
const group = (...steps) => ({ action: "group", when: { locator: next }, steps });
const bridge = { action: "bridge", scenario: "custom", description: "x", returnTimeoutMs: 1 };
const enter = { action: "pressKey", key: "enter" };
const wipe = { action: "relaunch", clearState: true };
const link = { action: "openLink", url: "a://b" };

function rate(step, { allow = [], confirm = [], forbid = [] } = {}) {
  const allowedActions = [...ALLOWED, ...allow].filter((name) => !forbid.includes(name));
  const policy = { allowedActions, confirmationRequiredActions: confirm, forbiddenActions: forbid };
  try {
    return riskOf(parseStep(step, "step"), screen, { policy }) ? "confirm" : "safe";
  } catch (error) {
    return error.code;
  }
}

test.each([
  [click(next), {}, "safe"],
  [click(next), { confirm: ["click"] }, "confirm"],
  [click(primary), {}, "confirm"],
  [click({ text: "Row" }), {}, "confirm"],
  [click({ resourceId: "icon_button" }), {}, "confirm"],
  [{ action: "longClick", locator: next }, {}, "confirm"],
  [{ action: "doubleClick", locator: next }, {}, "safe"],
  [{ action: "doubleClick", locator: primary }, {}, "confirm"],
  [{ action: "doubleClick", locator: next }, { allow: ["doubleClick"], forbid: ["click"] }, "ACTION_FORBIDDEN"],
  [{ action: "drag", locator: next, to: primary }, {}, "confirm"],
  [{ ...bridge, triggerLocator: next }, {}, "safe"],
  [{ ...bridge, triggerLocator: primary }, {}, "confirm"],
  [{ action: "inputText", text: "delete", locator: { resourceId: "message_to_send" } }, {}, "safe"],
  [{ action: "inputText", text: "a", locator: primary }, {}, "confirm"],
  [{ action: "swipe", from: { x: 0.5, y: 0.15 }, to: { x: 0.5, y: 0.15 } }, {}, "confirm"],
  [{ action: "swipe", from: { x: 0.5, y: 0.15 }, to: { x: 0.5, y: 0.9 } }, {}, "safe"],
  [{ action: "pressKey", key: "tab" }, {}, "safe"],
  [enter, {}, "confirm"],
  [enter, { allow: ["pressEnter"] }, "safe"],
  [enter, { allow: ["pressEnter"], forbid: ["pressKey"] }, "ACTION_FORBIDDEN"],
  [link, {}, "confirm"],
  [link, { allow: ["openLink"] }, "safe"],
  [{ action: "relaunch" }, {}, "safe"],
  [{ action: "relaunch", url: "a://b" }, {}, "confirm"],
  [wipe, {}, "confirm"],
  [wipe, { allow: ["clearState"] }, "safe"],
  [{ ...wipe, url: "a://b" }, { allow: ["clearState"] }, "confirm"],
  [group(click(next)), {}, "safe"],
  [group(click(primary)), {}, "confirm"],
  [group(click(next), click(next)), {}, "confirm"],
  [group(click(next), click({ text: "Not now" })), {}, "safe"],
  [group(click(next), group(click({ text: "Pay" }))), {}, "confirm"],
  [group(click(primary), link), { forbid: ["openLink"] }, "ACTION_FORBIDDEN"],
])("%j under %j is %s", (step, policy, rating) => {
  expect(rate(step, policy)).toBe(rating);
});

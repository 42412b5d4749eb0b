import { describe, expect, test } from "bun:test";
import {
  ADB_BACKENDS,
  ADD_TO_CART,
  click,
  id,
  logs,
  open,
  says,
  sees,
  shopRig,
  type,
  wait,
} from "../support/journeys.ts";

const quickly = (expectation) => ({ ...expectation, timeoutMs: 1500 });
const gesture = (step, status) => [open("Gestures"), { ...step, expect: quickly(says("gesture_status", status)) }];
const swipePager = (fields) => [
  open("Gestures"),
  { action: "swipe", ...fields, expect: quickly(says("page_title", "Page 2")) },
];
const PRODUCT = { url: "shop://product/blue-shoes" };
const add = (amount) => click(id("add_to_cart"), quickly(says("in_cart", `In cart: ${amount}`)));
const option = (locator, expectation) => [open("Options"), click(locator, quickly(expectation))];
const search = (expectation, step = click(id("search_submit"))) => [
  open("Search"),
  type("search_field", "shoes"),
  { ...step, expect: expectation },
];
const emptied = (expectation) => ({
  launch: PRODUCT,
  steps: [add(1), click(id("view_cart")), click(id("delete_all")), click(id("button1"), expectation)],
});

/** Each Journey passes on the shop, and fails at its last step once the named bug is planted. */
const CASES = {
  "launch.extras": [
    "ignored-extras",
    {
      launch: { extras: { debug: true, n: 3, user: "A d'a" } },
      steps: [wait(quickly(says("launch_extras", "debug=true (boolean), n=3 (int), user=A d'a (string)")))],
    },
  ],
  "launch.url": ["broken-link", { launch: PRODUCT, steps: [wait(quickly(says("product_name", "Blue shoes")))] }],
  "launch.permissions": [
    "ignored-permission",
    {
      launch: { permissions: ["ACCESS_FINE_LOCATION"] },
      steps: [open("Profile"), click(id("use_location"), quickly(says("profile_status", "Location allowed")))],
    },
  ],
  "a step on a permission prompt": [
    "ignored-permission",
    [
      open("Profile"),
      click(id("use_location")),
      click({ text: "Allow" }, quickly(says("profile_status", "Location allowed"))),
    ],
  ],
  "openLink, after Home": [
    "broken-link",
    [
      open("Cart"),
      { action: "pressKey", key: "home" },
      { action: "openLink", url: "shop://search?q=hat&x=1", expect: quickly(says("result_count", "2 results")) },
    ],
  ],
  pressKey: ["dead-keys", search(quickly(says("result_count", "8 results")), { action: "pressKey", key: "enter" })],
  "clearText and hideKeyboard": [
    "garbled-price",
    [
      open("Sell"),
      { action: "clearText", locator: id("title_field"), count: 2, expect: says("title_field", "Use") },
      { action: "clearText" },
      { action: "inputText", text: "New", expect: says("title_field", "New") },
      { action: "hideKeyboard" },
      { action: "hideKeyboard", expect: sees(id("sell_submit")) },
      type("price_field", "148.25", sees(id("price_field"), { focused: true })),
    ],
  ],
  doubleClick: ["dead-gestures", gesture({ action: "doubleClick", locator: id("double_target") }, "Double tapped")],
  longClick: ["dead-gestures", gesture({ action: "longClick", locator: id("long_target") }, "Long pressed")],
  drag: ["dead-gestures", gesture({ action: "drag", locator: id("drag_source"), to: id("drop_zone") }, "Dropped")],
  "swipe on an element": ["dead-gestures", swipePager({ locator: id("pager"), direction: "left" })],
  "swipe between shares": ["dead-gestures", swipePager({ from: { x: 0.9, y: 0.7 }, to: { x: 0.1, y: 0.7 } })],
  "swipe and scrollTo with no container": [
    "dead-button",
    [
      open("Catalog"),
      { action: "swipe", direction: "up", expect: sees({ text: "Row 1" }, { absent: true }) },
      { action: "scrollTo", locator: { text: "Row 2" }, direction: "down" },
      click({ text: "Row 2" }),
      { action: "screenshot", name: "detail" },
      add(1),
    ],
  ],
  rotate: [
    "ignored-rotation",
    [
      open("Options"),
      { action: "rotate", orientation: "landscape", expect: quickly(says("orientation", "Landscape")) },
    ],
  ],
  relaunch: [
    "forgetful-cart",
    { launch: PRODUCT, steps: [add(1), { action: "relaunch", expect: quickly(says("cart_count", "Cart: 1")) }] },
  ],
  "regex, ignoreCase, label and className": [
    "no-results",
    search(
      quickly(
        sees(
          { label: "\\d RESULTS", match: "regex", ignoreCase: true, className: ".*TextView" },
          { text: "8 results" },
        ),
      ),
    ),
  ],
  "has, within and count": [
    "no-results",
    search([
      quickly(sees({ ...id("result_row"), within: id("results") }, { count: 8 })),
      quickly(sees({ ...id("result_row"), has: { text: "Red shoes" } }, { clickable: true })),
    ]),
  ],
  "relations, state filters and states": [
    "dead-options",
    option(
      { ...id("tab_privacy"), selected: false, rightOf: id("tab_general") },
      sees({ ...id("tab_general"), leftOf: id("tab_privacy") }, { selected: false }),
    ),
  ],
  "checked and enabled": [
    "dead-options",
    [
      open("Options"),
      click({ ...id("newsletter"), checked: false, above: id("apply") }, [
        quickly(sees(id("newsletter"), { checked: true })),
        quickly(sees({ ...id("apply"), below: id("newsletter") }, { enabled: true })),
      ]),
    ],
  ],
  "an absent element": ["ignored-delete", emptied(quickly(sees(id("cart_item"), { absent: true })))],
  "an absent log line": [
    "error-log",
    search([
      logs("ShopSearch", "count=\\d", { match: "regex" }),
      logs("ShopSearch", "failed", { level: "E", absent: true, timeoutMs: 800 }),
    ]),
  ],
  variables: [
    "rejected-login",
    {
      variables: { EMAIL: { default: "ada@example.com" }, PASSWORD: { secret: true, default: "open sesame" } },
      steps: [
        open("Login"),
        type("email", "${EMAIL}"),
        type("password", "${PASSWORD}"),
        click(id("sign_in"), quickly(says("login_status", "Welcome, ${EMAIL}"))),
      ],
    },
  ],
};

describe.concurrent.each(ADB_BACKENDS)("on %s", (backend) => {
  test.each(Object.keys(CASES))("%s", async (name) => {
    const [bug, journey] = CASES[name];
    await using healthy = await shopRig({ backend });
    await using broken = await shopRig({ backend, bugs: [bug] });
    const [good, bad] = await Promise.all([healthy.verify(journey), broken.verify(journey)]);
    const taps = healthy.device
      .events("tap")
      .slice(-2)
      .map(({ at }) => at);
    const drifted = name === "doubleClick" && (taps[1] - taps[0] < 60 || taps[1] - taps[0] > 280);
    expect(good.verdict).toMatch(drifted ? /^(passed|3 )/ : /^passed/);
    // On a busy machine two taps can drift apart, and then the app is not blamed.
    expect(bad.verdict).toMatch(name === "doubleClick" ? /^(1 |3 .*two taps)/ : /^1 /);
    expect(bad.failure.stepIndex).toBe((journey.steps ?? journey).length - 1);
    expect(healthy.device.events("unknown")).toEqual([]);
    expect((await healthy.virtual.shell("settings get system user_rotation")).trim()).not.toBe("1");
  });

  test("data is cleared only when a Journey says so", async () => {
    await using rig = await shopRig({ backend });
    expect((await rig.verify({ launch: PRODUCT, steps: [add(1)] })).verdict).toBe("passed");
    expect((await rig.verify({ launch: PRODUCT, steps: [add(2)] })).verdict).toBe("passed");
    const wiped = { action: "relaunch", clearState: true, expect: says("cart_count", "Cart: 0") };
    expect((await rig.verify({ launch: { ...PRODUCT, clearState: true }, steps: [add(1), wiped] })).verdict).toBe(
      "passed",
    );
  });

  test.each([
    [["rating-prompt"], "passed"],
    [[], "skipped"],
  ])("a group with %j is %s", async (faults, status) => {
    await using rig = await shopRig({ backend, faults });
    const group = {
      action: "group",
      when: { locator: { text: "Enjoying the shop?" } },
      activity: { before: open("Cart").activity.before },
      steps: [click({ text: "Not now" })],
    };
    const { verdict, report } = await rig.verify([group, open("Cart")]);
    expect(verdict).toBe("passed");
    expect(report.steps[0]).toMatchObject({ status, steps: [{ status }] });
  });

  const bridge = {
    action: "bridge",
    scenario: "photoCapture",
    description: "photo",
    triggerLocator: id("take_photo"),
    returnTimeoutMs: 3000,
    expect: says("profile_status", "Photo attached"),
  };
  const auto = { ...bridge, replayMode: "auto", escapedPackageName: "com.android.camera2" };
  test.each(
    [
      [{ ...auto, flow: "camera/photo-capture" }, "passed"],
      [{ ...auto, externalSteps: [{ action: "wait" }] }, "1 BRIDGE_NOT_RETURNED"],
      [{ ...auto, externalSteps: [click(id("nope"))] }, "1 EXTERNAL_STEP_FAILED"],
      [{ ...auto, externalSteps: [{ action: "wait", expectedActivity: "a.B" }] }, "1 EXTERNAL_ACTIVITY_MISMATCH"],
      [{ ...auto, flow: "camera/photo-capture", triggerLocator: id("pick_file") }, "1 EXTERNAL_PACKAGE_MISMATCH"],
      [{ ...auto, flow: "camera/photo-capture", triggerLocator: id("newsletter") }, "1 BRIDGE_NO_ESCAPE", "Options"],
      [bridge, "1 MANUAL_STEP_REQUIRED"],
    ]
      .slice(0, backend === "driver" ? undefined : 1)
      .map((row) => [row]),
  )("bridge %#", async ([step, verdict, screen = "Profile"]) => {
    await using rig = await shopRig({ backend });
    expect((await rig.verify([open(screen), step])).verdict).toStartWith(verdict);
  });
});

test.concurrent("an unexpected permission prompt names launch.permissions", async () => {
  await using rig = await shopRig();
  const { verdict } = await rig.verify([
    open("Profile"),
    click(id("use_location"), quickly(sees(id("profile_status"), { absent: true }))),
  ]);
  expect(verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*launch\.permissions/);
});

test.concurrent("an element that was never there must stay away for the whole time", async () => {
  await using rig = await shopRig({ profile: "emulator" });
  expect((await rig.verify(search(quickly(sees(id("result_count"), { absent: true }))))).verdict).toMatch(
    /^1 EXPECT_ELEMENT_FAILED.*it is there/,
  );
});

test.concurrent("variables are checked before the device is touched, and a doubled dollar is text", async () => {
  await using rig = await shopRig();
  const journey = {
    variables: { A: {}, S: { secret: true, default: "s3cret" } },
    steps: [open("Note"), type("note_field", "${A} $${B}")],
  };
  expect((await rig.verify(journey)).verdict).toBe("2 CONFIG_INVALID: The variable A has no value.");
  expect((await rig.verify(journey, { args: ["--var", "A=1", "--var", "S=x"] })).verdict).toMatch(/^2 .*S is secret/);
  expect((await rig.verify(ADD_TO_CART, { args: ["--var", "A=1"] })).verdict).toMatch(/^2 .*not declared/);
  expect(rig.device.events("service")).toEqual([]);
  expect((await rig.verify(journey, { args: ["--var", "A=x=y"], env: { TAPHOUND_VAR_A: "loses" } })).verdict).toBe(
    "passed",
  );
  expect(rig.device.truth().fields.note_field).toBe("x=y ${B}");
});

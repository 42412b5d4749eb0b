// Apps that would earn a wrong verdict from a hasty client, each beside a healthy twin that must pass.
import { describe, expect, test } from "bun:test";
import { activity, click, id, logs, open, says, sees, shopRig, type, wait } from "../support/journeys.ts";

const ELEMENT_FAILED = /^1 EXPECT_ELEMENT_FAILED/;
const PRODUCT = { url: "shop://product/blue-shoes" };
const ADD = click(id("add_to_cart"), says("in_cart", "In cart: 1"));
const HOME = { action: "pressKey", key: "home" };
const BRING_BACK = { action: "relaunch", keepRunning: true };

const gone = (resourceId, more = {}) => ({ type: "element", locator: id(resourceId), absent: true, ...more });
const onDraft = (query, ...steps) => ({ launch: { url: `shop://draft?${query}` }, steps });
const grouped = (...steps) => ({ action: "group", when: { locator: id("no_such_view"), absent: true }, steps });

/** Verifies one Journey on a device of its own, with no waits set in the config. */
async function run(journey, options = {}) {
  await using rig = await shopRig({ config: { idle: undefined }, ...options });
  const answer = await rig.verify(journey);
  return { ...answer, device: rig.device, tapped: rig.tapped(), truth: rig.device.truth() };
}

const verdictOf = async (journey, options = {}) => (await run(journey, options)).verdict;

describe.concurrent("an absence", () => {
  test.each([
    ["an element that was there all along", sees(id("search_field"))],
    ["the Activity", { type: "activity", value: activity("Search") }],
  ])("is not cut short by %s", async (_, beside) => {
    const searchFor = (query) => [
      open("Search"),
      type("search_field", query),
      { action: "pressKey", key: "enter", expect: [gone("result_row", { timeoutMs: 2_500 }), beside] },
    ];
    expect(await verdictOf(searchFor("shoes"), { profile: "emulator" })).toMatch(ELEMENT_FAILED);
    expect(await verdictOf(searchFor("gloves"), { profile: "emulator" })).toBe("passed");
  });

  test.each(["driver", "system-uiautomator"])("is not met by a dialog in front, on %s", async (backend) => {
    const inCart = [ADD, click(id("view_cart"), sees(id("cart_item")))];
    const asking = await run(
      { launch: PRODUCT, steps: [...inCart, click(id("delete_all"), gone("cart_item"))] },
      { backend },
    );
    expect(asking.verdict).toMatch(ELEMENT_FAILED);
    expect(asking.truth).toMatchObject({ cart: ["Blue shoes"], dialog: "Delete all items?" });

    const confirmed = [...inCart, click(id("delete_all")), click(id("android:id/button1"), gone("cart_item"))];
    expect(await verdictOf({ launch: PRODUCT, steps: confirmed }, { backend })).toBe("passed");
  });

  test("is not met by a dialog that an earlier step opened", async () => {
    const asking = [
      ADD,
      click(id("view_cart"), sees(id("cart_item"))),
      click(id("delete_all"), sees({ text: "Cancel" })),
    ];
    expect(await verdictOf({ launch: PRODUCT, steps: [...asking, wait(gone("cart_item"))] })).toMatch(ELEMENT_FAILED);
  });

  test("is not met by a dialog that is still open when the app is brought back", async () => {
    const asking = [
      ADD,
      click(id("view_cart"), sees(id("cart_item"))),
      click(id("delete_all"), sees({ text: "Cancel" })),
    ];
    const steps = [...asking, HOME, { ...BRING_BACK, expect: gone("cart_item", { timeoutMs: 2_000 }) }];
    expect(await verdictOf({ launch: PRODUCT, steps })).toMatch(ELEMENT_FAILED);
  });

  test("is met by a whole new page", async () => {
    expect(await verdictOf({ launch: PRODUCT, steps: [click(id("view_cart"), gone("add_to_cart"))] })).toBe("passed");
  });

  test.each([
    ["the last step", []],
    ["an earlier step", [click(id("draft_save"), says("draft_status", "Saved"))]],
  ])("in %s fails when the element is back after 600 ms", async (_, rest) => {
    const steps = [click(id("draft_remove"), gone("draft_item")), ...rest];
    const back = await run(onDraft("returnMs=600", ...steps));
    expect(back.verdict).toMatch(ELEMENT_FAILED);
    expect(back.tapped).toEqual(["draft_remove"]);
    expect(await verdictOf(onDraft("", ...steps))).toBe("passed");
  });
});

describe.concurrent("an expectation that held before the action", () => {
  test.each([
    ["the last step", []],
    ["an earlier step", [click(id("draft_remove"))]],
  ])("in %s fails when it breaks after 600 ms", async (_, rest) => {
    const steps = [click(id("draft_sync"), says("draft_status", "Draft")), ...rest];
    const broken = await run(onDraft("failMs=600", ...steps));
    expect(broken.verdict).toMatch(ELEMENT_FAILED);
    expect(broken.tapped).toEqual(["draft_sync"]);
    expect(await verdictOf(onDraft("", ...steps))).toBe("passed");
  });
});

describe.concurrent("the end of a run", () => {
  const save = (more = {}) => click(id("draft_save"), { ...says("draft_status", "Saved"), ...more });

  test.each([
    ["by its id", save()],
    ["by its text", click(id("draft_save"), sees({ text: "Saved" }))],
    ["in a group", grouped(save())],
  ])("fails when Saved, expected %s, has become Save failed", async (_, last) => {
    const reverted = await run(onDraft("failMs=200", last));
    expect(reverted.verdict).toMatch(ELEMENT_FAILED);
    expect(reverted.truth.texts.draft_status).toBe("Save failed");
    expect(await verdictOf(onDraft("", last))).toBe("passed");
  });

  test.each([
    ["a screenshot", { action: "screenshot", name: "saved" }],
    ["a bare wait", wait()],
  ])("fails when Saved has become Save failed, though %s follows", async (_, last) => {
    expect(await verdictOf(onDraft("failMs=200", save(), last))).toMatch(ELEMENT_FAILED);
    expect(await verdictOf(onDraft("", save(), last))).toBe("passed");
  });

  test("lets a transient expectation change", async () => {
    const { verdict, truth } = await run(onDraft("failMs=250", save({ transient: true })));
    expect([verdict, truth.texts.draft_status]).toEqual(["passed", "Save failed"]);
  });

  test("passes when the expected element has only gone", async () => {
    const { verdict, truth } = await run(onDraft("leaveMs=250", save()));
    expect([verdict, truth.activity]).toEqual(["passed", activity("Note")]);
  });

  test.each(["instant", "emulator", "slow"])(
    "catches a crash within 1 s of the last action, on %s",
    async (profile) => {
      const verdicts = await Promise.all(
        ["crashMs=700", "crashMs=950", ""].map((query) => verdictOf(onDraft(query, save()), { profile })),
      );
      expect(verdicts.map((verdict) => verdict.split(":")[0])).toEqual(["1 APP_CRASHED", "1 APP_CRASHED", "passed"]);
    },
  );

  describe.each([
    ["alone", (step) => step],
    ["in a group", grouped],
    ["in a nested group", (step) => grouped(grouped(step))],
  ])("holds the last step's Activity against the final screen, %s", (_, wrap) => {
    test("after a click", async () => {
      const last = wrap({ ...save(), activity: { after: activity("Draft") } });
      expect(await verdictOf(onDraft("leaveMs=200", last))).toMatch(/^1 ACTIVITY_AFTER_MISMATCH/);
      expect(await verdictOf(onDraft("", last))).toBe("passed");
    });

    test("after a relaunch", async () => {
      const endsOn = (screen, view) => [
        open("Cart"),
        wrap({ action: "relaunch", activity: { after: activity(screen) }, expect: sees(id(view)) }),
      ];
      // The settle time is raised so that it outlasts the splash screen.
      const options = { profile: "emulator", config: { idle: { stablePolls: 9, timeoutMs: 5_000 } } };
      expect(await verdictOf(endsOn("Splash", "splash_logo"), options)).toMatch(/^1 ACTIVITY_AFTER_MISMATCH/);
      expect(await verdictOf(endsOn("Home", "home_title"), options)).toBe("passed");
    });
  });
});

describe.concurrent("a touch", () => {
  test.each([
    ["redraws 700 ms late", ["late-redraw"]],
    ["redraws at once", []],
  ])("is not repeated on the closing dialog of an app that %s", async (_, faults) => {
    const steps = [
      ADD,
      click(id("delete_item")),
      click(id("android:id/button1"), logs("ShopCart", "deleted item")),
      click({ text: "Delete" }, sees({ text: "Delete item?" })),
    ];
    const { verdict, tapped } = await run({ launch: PRODUCT, steps }, { profile: "emulator", faults });
    expect([verdict, tapped]).toEqual(["passed", ["add_to_cart", "delete_item", "button1", "delete_item"]]);
  });

  describe("on a row that a banner pushes down", () => {
    const choose = (name) => [click(id("pickup_find")), click({ text: name }, says("pickup_choice", `Store: ${name}`))];
    const touched = (device) => device.events("tap").map(({ label }) => label);

    test.each(["", "bannerMs=60", "bannerMs=90", "bannerMs=120"])("never gets the app blamed (%s)", async (query) => {
      const journey = { launch: { url: `shop://pickup?${query}` }, steps: choose("Oslo") };
      const { exitCode, device } = await run(journey, { profile: "emulator" });
      const outcomes = [[0, "Find stores", "Oslo"], ...(query ? [[3, "Find stores", "Bergen"]] : [])];
      expect(outcomes).toContainEqual([exitCode, ...touched(device)]);
    });

    /** Verifies `steps` while the banner comes at the worst moment: after the last read, as the finger lands. */
    async function withBannerAtTheTouch(steps, backend) {
      await using rig = await shopRig({ backend, config: { idle: undefined } });
      const { touchscreen, activities, display } = rig.device;
      const down = touchscreen.down.bind(touchscreen);
      touchscreen.down = (sample) => {
        if (rig.tapped().length === 1) {
          const { screen } = activities.shown;
          const views = screen.views;
          screen.views = () =>
            views().toSpliced(1, 0, { className: "android.widget.TextView", text: "Sale", height: 200 });
          display.changed();
        }
        down(sample);
      };
      const { exitCode, output } = await rig.verify({ launch: { url: "shop://pickup" }, steps });
      return { exitCode, saysDoubt: /doubt/i.test(output), touched: touched(rig.device) };
    }

    test.each(["driver", "system-uiautomator"])(
      "is in doubt if it moved after the last read, on %s",
      async (backend) => {
        const inDoubt = { exitCode: 3, saysDoubt: true, touched: ["Find stores", "Bergen"] };
        expect(await withBannerAtTheTouch(choose("Oslo"), backend)).toEqual(inDoubt);
      },
    );

    test("is in doubt if it fell on the banner, which is no control", async () => {
      expect(await withBannerAtTheTouch(choose("Bergen"), "driver")).toMatchObject({ exitCode: 3, saysDoubt: true });
    });

    test("spares the app a failure of the next step too", async () => {
      const steps = [click(id("pickup_find")), click({ text: "Oslo" }), wait(says("pickup_choice", "Store: Oslo"))];
      expect(await withBannerAtTheTouch(steps, "driver")).toMatchObject({ exitCode: 3, saysDoubt: true });
    });

    test("is no excuse for an app that answers a sure touch wrongly", async () => {
      const steps = [
        click(id("pickup_find"), sees(id("pickup_banner"))),
        click({ text: "Oslo" }, says("pickup_choice", "Store: Bergen")),
      ];
      expect(await verdictOf({ launch: { url: "shop://pickup?bannerMs=90" }, steps })).toMatch(ELEMENT_FAILED);
    });
  });
});

describe.concurrent.each([
  ["system-uiautomator", 28],
  ["system-uiautomator", 34],
  ["driver", 28],
])("clearText on %s, API %d", (backend, api) => {
  test("does not take text that was just typed for a hint", async () => {
    const steps = [type("draft_code", "shoes"), { action: "clearText", locator: id("draft_code") }];
    const stuck = await run(onDraft("stuck=true", ...steps), { backend, api, phone: true });
    expect([stuck.verdict.split(":")[0], stuck.truth.fields.draft_code]).toEqual(["1 ACTION_FAILED", "shoes"]);
    const healthy = await run(onDraft("", ...steps), { backend, api, phone: true });
    expect([healthy.verdict, healthy.truth.fields.draft_code]).toEqual(["passed", ""]);
  });
});

describe.concurrent("an app that is sent to the background and brought back", () => {
  const coldStarts = (device) => device.events("launch").filter(({ state }) => state === "COLD").length;

  test.each([
    ["alone", HOME],
    ["at the end of a group", grouped(HOME)],
    ["at the end of a nested group", grouped(grouped(HOME))],
  ])("has not escaped when Home is pressed %s", async (_, home) => {
    const { verdict, device } = await run([open("Cart"), home, { ...BRING_BACK, expect: sees(id("cart_title")) }]);
    expect([verdict, coldStarts(device)]).toEqual(["passed", 1]);
  });

  test("keeps its process, and a permission that the launch had denied and the user then gave", async () => {
    const { verdict, device, truth } = await run({
      launch: { permissions: { ACCESS_FINE_LOCATION: "deny" } },
      steps: [
        open("Profile"),
        click(id("use_location")),
        click({ text: "Allow" }, says("profile_status", "Location allowed")),
        HOME,
        { ...BRING_BACK, expect: says("profile_status", "Location allowed") },
      ],
    });
    expect([verdict, coldStarts(device), truth.pid]).toEqual(["passed", 1, device.events("launch")[0].pid]);
    expect(truth.permissions).toEqual(["android.permission.ACCESS_FINE_LOCATION"]);
  });

  test("has crashed if it died meanwhile", async () => {
    const steps = [click(id("draft_save"), says("draft_status", "Saved")), HOME, BRING_BACK];
    expect(await verdictOf(onDraft("crashMs=200", ...steps))).toMatch(/^1 APP_CRASHED/);
  });
});

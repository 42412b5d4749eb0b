import { describe, expect, test } from "bun:test";
import { HEADLESS_KEYBOARD } from "../../src/virtual/system/input.ts";
import { activity, click, id, open, says, sees, shopRig, type } from "../support/journeys.ts";

const LISTS_WINDOWS = ["driver", "resident"];
const BACKENDS = [...LISTS_WINDOWS, "system-uiautomator", "appium-uiautomator2"];
const BACK = 4;

const rigFor = (backend, more = {}) => shopRig({ backend, appium: backend.startsWith("appium"), ...more });
const at = (url, ...steps) => ({ launch: { url: `shop://${url}` }, steps });
const clear = (resourceId) => ({ action: "clearText", locator: id(resourceId) });
const sent = ({ device }) => device.events("text").map(({ via, text }) => `${via} ${text}`);
const backs = ({ device }) => device.events("key").filter(({ keyCode }) => keyCode === BACK).length;
const keyboardTaps = ({ device }) => device.events("tap").filter(({ window }) => window === "keyboard");
const fieldsOf = ({ device }) => device.truth().fields;

describe.concurrent.each(BACKENDS)("on %s", (backend) => {
  test.each(["code", "code?handOnMs=40", "code?handOnMs=700"])("each box of %s gets its own key", async (url) => {
    await using rig = await rigFor(backend);
    const { verdict, report } = await rig.verify(at(url, type("box_1", "4827", says("code_status", "Code: 4827"))));
    expect([verdict, report.steps[0].notes]).toEqual(["passed", undefined]);
    expect(sent(rig)).toEqual(["keys 4", "keys 8", "keys 2", "keys 7"]);
  });

  test("a field is filled and emptied by keys alone", async () => {
    await using rig = await rigFor(backend);
    const steps = [open("Login"), type("email", "Ada@x.io"), type("password", "s3cret"), clear("email")];
    expect((await rig.verify(steps)).verdict).toBe("passed");
    expect(sent(rig)).toEqual(["keys Ada@x.io", "keys s3cret"]);
    expect(fieldsOf(rig)).toMatchObject({ email: "", password: "s3cret" });
  });

  test("each toolkit's field is read back as it reports itself", async () => {
    await using rig = await rigFor(backend, { api: 35 });
    const steps = [type("compose_phone", "5550100"), type("compose_phone", "9"), type("flutter_city", "City")];
    const { verdict, report } = await rig.verify(at("contact", ...steps, type("web_message", "Hi ")));
    expect([verdict, report.steps.flatMap(({ notes = [] }) => notes)]).toEqual(["passed", []]);
    expect(fieldsOf(rig)).toMatchObject({ compose_phone: "55501009", flutter_city: "City", web_message: "Hi\u00a0" });
  });

  test("a password that will not be cleared fails, whatever it is masked with", async () => {
    await using rig = await rigFor(backend);
    const { verdict } = await rig.verify(at("contact", type("flutter_pin", "9731"), clear("flutter_pin")));
    expect(verdict).toBe("1 ACTION_FAILED: The field still shows 4 characters after it was cleared.");
  });

  test("a field that takes no room is typed into, unless the backend cannot see it", async () => {
    await using rig = await rigFor(backend);
    const { verdict } = await rig.verify(at("contact", type("drawn_code", "4827")));
    const seen = LISTS_WINDOWS.includes(backend);
    expect(verdict).toMatch(seen ? /^passed/ : /^3 INPUT_UNAVAILABLE: .*the keyboard is up for one that is not listed/);
    expect(fieldsOf(rig).unseen_field).toBe(seen ? "4827" : "");
  });

  test("Gboard's tutorial stays away on an emulator", async () => {
    await using rig = await rigFor(backend, { api: 35 });
    const steps = [
      open("Note"),
      type("note_field", "milk"),
      click(id("save_note"), says("note_status", "Saved: milk")),
    ];
    expect((await rig.verify(steps)).verdict).toBe("passed");
  });
});

test.concurrent("boxes that a notification comes to cover still get their keys, and are read back", async () => {
  await using rig = await shopRig({ faults: ["heads-up:1"] });
  expect((await rig.verify(at("code?handOnMs=40", type("box_1", "4827")))).verdict).toBe("passed");
  expect(sent(rig)).toEqual(["keys 4", "keys 8", "keys 2", "keys 7"]);
});

test.concurrent("a part of a code waits for the focus too, from whichever box it starts in", async () => {
  await using rig = await shopRig();
  expect((await rig.verify(at("code?handOnMs=700", type("box_2", "82")))).verdict).toBe("passed");
  expect(fieldsOf(rig)).toMatchObject({ box_1: "", box_2: "8", box_3: "2", box_4: "" });
});

test.concurrent("boxes that lose keys which did not wait for the focus are not blamed", async () => {
  await using rig = await shopRig();
  const { verdict, failure } = await rig.verify(at("code?handOnMs=700", type("box_1", "48271936")));
  expect(verdict).toMatch(/^3 INPUT_UNAVAILABLE: .*before the app had moved the focus/);
  expect(failure.hint).toContain("each box");
  expect(sent(rig)).toEqual([..."48271936"].map((key) => `keys ${key}`));
});

test.concurrent("a box that keeps the focus is waited for once, and then fails for the keys that it loses", async () => {
  await using rig = await shopRig();
  const { verdict } = await rig.verify(at("code?handOnMs=600000", type("box_1", "4827")));
  expect(verdict).toBe('1 ACTION_FAILED: Typed "4827", but the field shows "4".');
  expect(sent(rig).slice(0, 4)).toEqual(["keys 4", "keys 8", "keys 2", "keys 7"]);
});

test.concurrent("a long text is typed whole, and cleared in one go", async () => {
  await using rig = await shopRig();
  const text = "50%s off; ".repeat(30);
  const typed = type("note_field", text, says("note_field", text));
  expect((await rig.verify([open("Note"), typed, clear("note_field")])).verdict).toBe("passed");
  expect([sent(rig).at(-1), rig.device.events("key"), fieldsOf(rig).note_field]).toEqual(["fill ", [], ""]);
});

test.concurrent.each(["driver", "system-uiautomator"])(
  "on %s, a tutorial that shows all the same is named, and the app is not blamed",
  async (backend) => {
    await using rig = await rigFor(backend, { phone: true, faults: ["stylus-tutorial"] });
    const { verdict, failure } = await rig.verify([open("Note"), type("note_field", "milk")]);
    expect(verdict).toMatch(/^3 INPUT_UNAVAILABLE: The keyboard shows a text field of its own/);
    expect(failure.hint).toContain("stylus_handwriting_enabled");
    expect(rig.device.events("setting").filter(({ name }) => name.startsWith("secure/"))).toEqual([]);
  },
);

describe.concurrent.each(LISTS_WINDOWS)("text with no keys, on %s,", (backend) => {
  test("is set, and the rest of it is typed", async () => {
    await using rig = await rigFor(backend);
    expect((await rig.verify([open("Sell"), type("title_field", "Zoë 42")])).verdict).toBe("passed");
    expect(sent(rig)).toEqual(["keys Zo", "fill Used Zoë", "keys  42"]);
  });

  test("goes in at the cursor, and leaves it after itself", async () => {
    await using rig = await rigFor(backend);
    const left = { action: "pressKey", key: "left" };
    const steps = [type("native_name", "a🙂z"), left, left, type("native_name", "é-ü"), type("native_name", "!")];
    expect((await rig.verify(at("contact", ...steps))).verdict).toBe("passed");
    expect(fieldsOf(rig).native_name).toBe("aé-ü!🙂z");
  });

  test("goes on at the end of a field that had to be tapped", async () => {
    await using rig = await rigFor(backend);
    const long = "A name so long that it runs past the middle of its field";
    const steps = [type("native_name", long), type("compose_phone", "5"), type("native_name", " é!")];
    expect((await rig.verify(at("contact", ...steps))).verdict).toBe("passed");
    expect(fieldsOf(rig).native_name).toBe(`${long} é!`);
  });

  test("goes into a password, into boxes, and into a field that is drawn with separators", async () => {
    await using rig = await rigFor(backend);
    const steps = [type("flutter_pin", "gehëim1"), type("compose_phone", "5550é1")];
    expect((await rig.verify(at("contact", ...steps))).verdict).toBe("passed");
    expect(fieldsOf(rig)).toMatchObject({ flutter_pin: "gehëim1", compose_phone: "5550é1" });
    const code = at("code?handOnMs=40", type("box_1", "4東京7", says("code_status", "Code: 4東京7")));
    expect((await rig.verify(code)).verdict).toBe("passed");
  });

  test("reaches a field that the keyboard comes to cover", async () => {
    await using rig = await rigFor(backend, { profile: "emulator" });
    expect((await rig.verify(at("contact", type("low_field", "Zoë B")))).verdict).toBe("passed");
    expect([fieldsOf(rig).low_field, keyboardTaps(rig)]).toEqual(["Zoë B", []]);
  });

  test("leaves nothing in a field that declines it", async () => {
    await using rig = await rigFor(backend);
    const { verdict } = await rig.verify(at("contact", type("keys_only", "ok "), type("keys_only", "Zoë")));
    expect([verdict.slice(0, 38), fieldsOf(rig).keys_only]).toEqual(["3 INPUT_UNAVAILABLE: Nothing was typed", "ok "]);
  });
});

describe.concurrent.each([...LISTS_WINDOWS, "appium-uiautomator2"])("the keyboard, on %s,", (backend) => {
  const send = click(id("contact_send"), says("contact_status", "Sent"));

  test.each([[[]], [["slow-keyboard"]]])("gets no tap while it rises, with %j", async (faults) => {
    await using rig = await rigFor(backend, { profile: "emulator", faults });
    expect((await rig.verify(at("contact", type("native_name", "A"), send))).verdict).toBe("passed");
    expect([keyboardTaps(rig), backs(rig), fieldsOf(rig).native_name]).toEqual([[], 1, "A"]);
  });

  test.each([
    ["hideKeyboard", { action: "hideKeyboard" }],
    ["a click under it", send],
  ])("gets no Back from %s while it leaves", async (_, next) => {
    await using rig = await rigFor(backend, { profile: "emulator" });
    // On a busy emulator the slide and the new list of windows come late.
    const { timing, display } = rig.device;
    const [request, paced] = [display.keyboard.request.bind(display.keyboard), timing.paced];
    display.keyboard.request = (shown) => {
      if (!shown) timing.paced = (ms) => 5 * ms;
      request(shown);
      timing.paced = paced;
    };
    const stays = { action: "wait", activity: { after: activity("Contact") } };
    const steps = [type("native_name", "A"), { action: "wait" }, { action: "pressKey", key: "enter" }, next, stays];
    expect([(await rig.verify(at("contact", ...steps))).verdict, backs(rig)]).toEqual(["passed", 0]);
  });

  test("is closed by hideKeyboard even if it had yet to start", async () => {
    await using rig = await rigFor(backend, { profile: "emulator", faults: ["slow-keyboard"] });
    const { verdict } = await rig.verify(at("contact", type("native_name", "A"), { action: "hideKeyboard" }));
    expect([verdict, backs(rig), rig.device.truth().keyboardShown]).toEqual(["passed", 1, false]);
  });
});

describe.concurrent("the input method is asked", () => {
  const asked = ({ device }) => device.events("command").filter(({ argv }) => argv.includes("input_method")).length;

  test("nothing by a Journey with no keyboard, or with no target near it", async () => {
    await using rig = await shopRig();
    const steps = [
      open("Inbox"),
      click(id("mark_read")),
      { action: "back" },
      open("Search"),
      type("search_field", "hat"),
    ];
    const { verdict } = await rig.verify([...steps, click(id("search_submit"), sees(id("result_count")))]);
    expect([verdict, asked(rig)]).toEqual(["passed", 0]);
  });

  test("nothing more once it has proved to have no window", async () => {
    await using rig = await shopRig();
    rig.device.putSetting("secure/default_input_method", HEADLESS_KEYBOARD);
    const send = click(id("contact_send"));
    const { verdict } = await rig.verify(
      at("contact", type("native_name", "A"), send, send, { action: "hideKeyboard" }),
    );
    expect([verdict, backs(rig)]).toEqual(["passed", 0]);
    const [, firstSend] = rig.device.events("tap");
    const asks = rig.device.events("command").filter(({ argv }) => argv.includes("input_method"));
    expect(asks.length).toBeGreaterThan(0);
    expect(asks.filter((ask) => ask.at > firstSend.at)).toEqual([]);
  });
});

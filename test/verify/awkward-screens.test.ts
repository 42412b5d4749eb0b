import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { ADB_BACKENDS, click, id, logs, open, says, sees, shopRig, type } from "../support/journeys.ts";

describe.concurrent.each(ADB_BACKENDS)("on %s", (backend) => {
  test("a field that garbles fast input ends up right, or the step says what it shows", async () => {
    await using rig = await shopRig({ backend });
    expect((await rig.verify([open("Sell"), type("price_field", "148.25")])).verdict).toBe("passed");
    expect(rig.device.truth().fields.price_field).toBe("148.25");
    await using broken = await shopRig({ backend, bugs: ["garbled-price"] });
    expect((await broken.verify([open("Sell"), type("price_field", "148.25")])).verdict).toMatch(
      /^1 ACTION_FAILED: Typed "148.25", but the field shows "1[.48]{3}25"/,
    );
  });

  test("text goes in at the cursor, may gain separators, and may not be cut short", async () => {
    await using rig = await shopRig({ backend });
    const { verdict, failure } = await rig.verify([
      open("Sell"),
      type("title_field", "bike"),
      type("card_field", "41112222"),
      type("code_field", "123456"),
    ]);
    expect([verdict.slice(0, 15), failure.stepIndex]).toEqual(["1 ACTION_FAILED", 3]);
    expect(rig.device.truth().fields).toMatchObject({ title_field: "Used bike", card_field: "4111 2222" });
  });

  test("shell characters stay text", async () => {
    await using rig = await shopRig({ backend });
    const text = `#team ~/docs 50%s off a'b"c $HOME & (d); e\\f \`id\` % s`;
    expect((await rig.verify([open("Sell"), type("title_field", text)])).verdict).toBe("passed");
    expect(rig.device.truth().fields.title_field).toBe(`Used ${text}`);
  });

  test("text outside ASCII arrives whole or not at all", async () => {
    await using rig = await shopRig({ backend });
    const { verdict } = await rig.verify([open("Sell"), type("title_field", "Zoë 東京 🙂")]);
    expect(verdict).toMatch(backend === "driver" ? /^passed/ : /^3 INPUT_UNAVAILABLE: Nothing was typed/);
    expect(rig.device.truth().fields.title_field).toBe(backend === "driver" ? "Used Zoë 東京 🙂" : "Used ");
  });

  test("an element off screen is not seen and not touched, until it is scrolled to", async () => {
    await using rig = await shopRig({ backend });
    const link = { text: "Imprint" };
    expect((await rig.verify([{ ...open("Help"), expect: sees(link) }])).verdict).toMatch(
      /^1 EXPECT_ELEMENT_FAILED.*exists, but is off screen/,
    );
    expect((await rig.verify([open("Help"), click(link)])).verdict).toMatch(/^1 ACTION_FAILED.*off screen/);
    expect(rig.tapped()).toEqual(["open_help", "open_help"]);
    const scrolled = [
      open("Help"),
      { action: "scrollTo", locator: link },
      click(link, sees({ text: "Example Shop Ltd" })),
    ];
    expect((await rig.verify(scrolled)).verdict).toBe("passed");
  });

  test("a row that a late banner pushes down is the one that is touched", async () => {
    await using rig = await shopRig({ backend, profile: "emulator" });
    expect(
      (await rig.verify([open("Stores"), click({ text: "Oslo" }, says("store_choice", "Store: Oslo"))])).verdict,
    ).toBe("passed");
  });

  test("a target under the keyboard is uncovered first, and no key is hit", async () => {
    await using rig = await shopRig({ backend });
    const { verdict, report } = await rig.verify([
      open("Note"),
      type("note_field", "hello"),
      click(id("save_note"), says("note_status", "Saved: hello")),
    ]);
    expect(verdict).toBe("passed");
    expect(report.steps[2].notes).toEqual(["Closed the keyboard, which covered the target."]);
  });

  test("a floating button and a snackbar take no touch that was meant for what they cover", async () => {
    await using rig = await shopRig({ backend });
    const steps = [
      open("Inbox"),
      click(id("load_more"), says("inbox_status", "Loaded more")),
      click(id("archive")),
      click(id("mark_read"), says("inbox_status", "All read")),
    ];
    expect((await rig.verify(steps)).verdict).toBe("passed");
    expect(rig.tapped()).toEqual(["open_inbox", "load_more", "archive", "mark_read"]);
  });

  test("a screen that never settles is read, or named as the cause", async () => {
    await using rig = await shopRig({ backend, config: { ui: { snapshotTimeoutMs: 4000 } } });
    const { verdict } = await rig.verify([open("Player"), click({ text: "Pause" }, says("player_state", "Paused"))]);
    expect(verdict).toMatch(backend === "driver" ? /^passed/ : /^3 UI_SNAPSHOT_FAILED.*never settles/);
  });

  test("two matches get no touch, and a suggested locator picks the button", async () => {
    await using rig = await shopRig({ backend });
    const { verdict, failure } = await rig.verify([open("Register"), click({ text: "Register" })]);
    expect(verdict).toStartWith("1 LOCATOR_AMBIGUOUS");
    expect(rig.tapped()).toEqual(["open_register"]);
    const button = failure.details.candidates.find(({ className }) => className.endsWith("Button"));
    const spaced = sees({ text: "12 km left" });
    expect(
      (await rig.verify([open("Register"), click(button.locator, [says("register_status", "Registered"), spaced])]))
        .verdict,
    ).toBe("passed");
  });

  test("a difference in text shows invisible characters", async () => {
    await using rig = await shopRig({ backend });
    const { verdict } = await rig.verify([
      { ...open("Register"), expect: sees(id("distance"), { text: "12km left", timeoutMs: 300 }) },
    ]);
    expect(verdict).toMatch(/12\\u(00a0|202f)km\\nleft/);
  });

  test("scrolling does not pass a row, and stops at the end", async () => {
    await using rig = await shopRig({ backend });
    const scrollTo = (text) => ({
      action: "scrollTo",
      locator: { text },
      container: id("catalog_list"),
      direction: "up",
      maxSwipes: 30,
    });
    expect(
      (
        await rig.verify([
          open("Catalog"),
          scrollTo("Row 47"),
          click({ text: "Row 47" }, says("product_name", "Row 47")),
        ])
      ).verdict,
    ).toBe("passed");
    const { verdict } = await rig.verify([open("Catalog"), { ...scrollTo("Row 0"), direction: "down" }]);
    expect(verdict).toMatch(/^1 SCROLL_TARGET_NOT_FOUND.*3 swipes.*reached the end/);
  });

  test("a secret reaches the device and nothing else", async () => {
    await using rig = await shopRig({ backend });
    const [token, password] = ["tk-9f'x\"Q2 $z", "hunter2-pass"];
    const steps = [
      open("Login"),
      type("email", "ada@example.com"),
      type("password", password),
      type("token", "${TOKEN}"),
      click(id("sign_in"), [says("token_echo", "Token: ${TOKEN}"), logs("ShopAuth", "token=${TOKEN}")]),
      click({ text: "Token ${TOKEN}" }),
    ];
    const { verdict, failure, report, output, file } = await rig.verify(
      { variables: { TOKEN: { secret: true } }, steps },
      { env: { TAPHOUND_VAR_TOKEN: token } },
    );
    expect([verdict.slice(0, 19), failure.stepIndex]).toEqual(["1 LOCATOR_NOT_FOUND", 5]);
    expect(rig.device.truth().fields).toMatchObject({ token, password });
    const { directory } = report.artifacts;
    const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const everything =
      output + files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")).join("");
    expect(everything).not.toMatch(/tk-9f|hunter2/);
    expect(file("logcat.txt").toString()).toContain("token=${TOKEN}");
    expect(JSON.stringify(rig.device.events("service"))).not.toMatch(/tk-9f|hunter2/);

    const { bounds } = failure.details.candidates.find(({ resourceId }) => resourceId.endsWith("token_echo"));
    const { data, width, channels } = decode(file("screenshot.png"));
    const row = ((bounds.top + bounds.bottom) >> 1) * width;
    const reds = Array.from({ length: bounds.right - bounds.left }, (_, x) => data[(row + bounds.left + x) * channels]);
    expect(new Set(reds)).toEqual(new Set([0]));
  });
});

test.concurrent.each(["drifting-row", "vanishing-row"])("a %s gets no touch", async (bug) => {
  await using rig = await shopRig({ bugs: [bug], profile: "emulator" });
  expect((await rig.verify([open("Stores"), click({ text: "Oslo" })])).verdict).toMatch(
    /^1 (ACTION_FAILED.*moving|LOCATOR_NOT_FOUND)/,
  );
  expect(rig.tapped()).toEqual(["open_stores"]);
});

test.concurrent("a name that is no file name stays in the report, and two runs keep apart", async () => {
  await using rig = await shopRig();
  const journey = (name) => ({ name, steps: [{ action: "screenshot", name: "../../a: b?" }] });
  const [first, second] = [
    await rig.verify(journey("Cart: add / remove?")),
    await rig.verify(journey("Cart: add \\ remove*")),
  ];
  expect(first.report.journey.name).toBe("Cart: add / remove?");
  expect(first.report.steps[0].screenshotPath).toBe("screenshots/001-a-b.png");
  expect(first.file("screenshots/001-a-b.png").length).toBeGreaterThan(0);
  expect(second.report.artifacts.directory).not.toBe(first.report.artifacts.directory);
});

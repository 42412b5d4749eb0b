import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { sha256 } from "../../src/platform/hash.ts";
import { answerOf, taphound } from "../support/cli.ts";
import { click, id, logs, open, sees, shopRig, type, wait } from "../support/journeys.ts";

const PASSWORD = "tr0ub4dor horse";
const secret = (name) => ({ [name]: { secret: true } });

const signIn = (token) => [
  open("Login"),
  type("email", "ada@example.com"),
  type("password", PASSWORD),
  type("token", token),
  { action: "pressKey", key: "enter", expect: [sees(id("token_echo")), logs("ShopAuth", "signed in")] },
];
const saveNote = (text) => [open("Note"), type("note_field", text), click(id("save_note"), logs("ShopNote", "saved"))];
const readNote = [open("Note"), wait(sees(id("note_field")))];

/** By its place, so that only the device can tell that the field is a password's. */
const typePassword = [
  open("Login"),
  { action: "inputText", text: PASSWORD, locator: { className: "EditText", match: "contains", index: 1 } },
];

function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name));
}

function filesHolding(folder, text) {
  return filesUnder(folder).filter((path) => readFileSync(path, "utf8").includes(text));
}

function boundsIn(layoutPath, resourceId) {
  const all = (elements) => elements.flatMap((element) => [element, ...all(element.children)]);
  const { layout, display } = JSON.parse(readFileSync(layoutPath, "utf8"));
  return { ...all(layout).find((element) => element.resourceId === resourceId).bounds, displayWidth: display.width };
}

function isBlack(pngPath, { left, top, right, bottom, displayWidth }) {
  const { data, width, channels } = decode(readFileSync(pngPath));
  const scaled = (pixels) => Math.round((pixels * width) / displayWidth);
  const row = scaled((top + bottom) / 2) * width;
  return data
    .subarray((row + scaled(left)) * channels, (row + scaled(right)) * channels)
    .every((value, at) => at % channels === 3 || value === 0);
}

const run = (rig, args, env = {}) => taphound(args, { cwd: rig.project.path, env: { ...rig.virtual.env, ...env } });

describe.concurrent("a run", () => {
  test("masks a secret in each of its encodings, in every file", async () => {
    await using rig = await shopRig();
    const value = "my w0rd/&=xyz!";
    const forms = [
      ...["my+w0rd%2F%26%3Dxyz%21", "my w0rd/\\u0026\\u003dxyz!", "my w0rd\\/&=xyz!", "my w0rd/&amp;=xyz!"],
      ...[value, `ada:${value}`].map((text) => Buffer.from(text).toString("base64")),
    ];
    const journey = { variables: secret("S"), steps: signIn(forms.join(" | ")) };
    const { verdict, report, file, output } = await rig.verify(journey, { env: { TAPHOUND_VAR_S: value } });
    expect(verdict).toBe("passed");
    expect(file("logcat.txt").toString()).toContain(`token=${Array(6).fill("${S}").join(" | ")}\n`);
    for (const piece of ["w0rd", ...forms.slice(4).map((form) => form.slice(6, 14))]) {
      expect([filesHolding(report.artifacts.directory, piece), output.includes(piece)]).toEqual([[], false]);
    }
  });

  test("masks the token of a secret link on its own", async () => {
    await using rig = await shopRig();
    const env = { TAPHOUND_VAR_LINK: "shop://login?token=k9Xw27Lm" };
    const { verdict, report, file } = await rig.verify(
      { variables: secret("LINK"), steps: signIn("k9Xw27Lm") },
      { env },
    );
    expect(verdict).toBe("passed");
    expect(file(report.artifacts.layout).toString()).toContain("Token: ••••");
    expect(filesHolding(report.artifacts.directory, "k9Xw27Lm")).toEqual([]);
  });

  test("masks a code that is spread over one-character boxes", async () => {
    await using rig = await shopRig();
    const env = { TAPHOUND_VAR_CODE: "4827" };
    const journey = { launch: { url: "shop://code" }, variables: secret("CODE"), steps: [type("box_1", "${CODE}")] };
    const { verdict, report } = await rig.verify(journey, { env });
    expect([verdict, rig.device.truth().fields.box_4]).toEqual(["passed", "7"]);
    const { directory } = report.artifacts;
    expect(filesHolding(directory, '"text":"8"')).toEqual([]);
    expect(isBlack(join(directory, "screenshot.png"), boundsIn(join(directory, "layout.json"), "box_2"))).toBe(true);
    const { stdout } = await run(rig, ["observe"], env);
    expect(stdout).toContain("box_2");
    expect(stdout).not.toContain('"8"');
  });

  test("masks once, though the secret is part of its own name", async () => {
    await using rig = await shopRig();
    const journey = { variables: secret("PASSWORD"), steps: [open("Login"), type("password", "${PASSWORD}")] };
    const { report, output } = await rig.verify(journey, { env: { TAPHOUND_VAR_PASSWORD: "password" } });
    expect(report.steps[1].description).toBe('inputText resourceId="${PASSWORD}"');
    expect([filesHolding(report.artifacts.directory, "${${"), output.includes("${${")]).toEqual([[], false]);
  });

  test("masks a password in what was saved before it was typed, pictures too", async () => {
    await using rig = await shopRig();
    const steps = [
      ...saveNote(PASSWORD),
      { action: "screenshot", name: "note" },
      { action: "relaunch" },
      ...typePassword,
    ];
    const { verdict, report } = await rig.verify(steps);
    const path = (name) => join(report.artifacts.directory, name);
    expect(verdict).toBe("passed");
    expect(filesHolding(path(""), "tr0ub4dor")).toEqual([]);
    const shown = ["note_field", "save_note"].map((name) => boundsIn(path(report.steps[2].layoutPath), name));
    expect(shown.map((bounds) => isBlack(path(report.steps[3].screenshotPath), bounds))).toEqual([true, false]);
  });

  test("knows a password from the start when the locator calls it one", async () => {
    await using rig = await shopRig();
    const stop = wait(sees(id("nowhere"), { timeoutMs: 100 }));
    const steps = [...saveNote(PASSWORD), stop, type("password", PASSWORD)];
    const { stdout, stderr } = await rig.start(steps, { json: false }).done;
    expect(stderr).toContain('inputText resourceId="note_field" "••••"');
    expect(stdout + stderr).not.toContain("tr0ub4dor");
    expect(filesHolding(join(rig.project.path, ".taphound/build"), "tr0ub4dor")).toEqual([]);
  });

  test("masks a flooded log that holds an ellipsis", async () => {
    await using rig = await shopRig({ faults: ["log-flood"] });
    const search = [
      open("Search"),
      type("search_field", "abc… ${S}"),
      click(id("search_submit"), logs("ShopSearch", "abc…")),
    ];
    const { verdict, file } = await rig.verify(
      { variables: secret("S"), steps: search },
      { env: { TAPHOUND_VAR_S: "k9Xw27Lm" } },
    );
    expect(verdict).toBe("passed");
    expect(file("logcat.txt").length).toBeGreaterThan(100_000);
    expect(file("logcat.txt").toString()).toContain("abc… ${S}");
  });
});

test.concurrent("observe masks the project's secrets on the screen, in the log and in its picture", async () => {
  await using rig = await shopRig();
  const env = { TAPHOUND_VAR_TOKEN: "k9Xw27Lm", TAPHOUND_VAR_EMAIL: "ada@example.com" };
  const journey = {
    version: 1,
    name: "login",
    variables: { ...secret("TOKEN"), EMAIL: {} },
    steps: signIn("${TOKEN}"),
  };
  rig.project.write(".taphound/journeys/login.json", journey);
  rig.project.write(".taphound/journeys/broken.json", '{"variables":');
  const { report } = await rig.verify(journey, { env });

  const observed = answerOf(await run(rig, ["observe", "--logcat-lines", "20", "--screenshot", "--json"], env)).report;
  expect(observed.logcat.join()).toContain("email=ada@example.com token=${TOKEN}");
  expect(JSON.stringify(observed)).toContain("Token: ${TOKEN}");
  expect(JSON.stringify(observed)).not.toContain("k9Xw27Lm");
  const shown = ["token_echo", "email"].map((name) =>
    boundsIn(join(report.artifacts.directory, report.artifacts.layout), name),
  );
  expect(shown.map((bounds) => isBlack(observed.screenshotPath, bounds))).toEqual([true, false]);

  // Undeclared, the variable may be a secret of a Journey that is kept elsewhere.
  rig.project.write(".taphound/journeys/login.json", "{}");
  const { stdout } = await run(rig, ["observe"], env);
  expect(stdout).toContain("Token: ${TOKEN}");
  expect(stdout).not.toContain("k9Xw27Lm");
});

// A suite begins with its longest Journey.
describe.concurrent("a password that one run of a suite typed", () => {
  const longer = (steps) => [
    ...steps,
    ...Array(4).fill(wait(sees({ className: ".+", match: "regex", pick: "first" }))),
  ];
  test.each([
    ["a later run", { a: longer([...saveNote(PASSWORD), { action: "relaunch" }, ...typePassword]), note: readNote }],
    ["an earlier run", { note: longer(saveNote(PASSWORD)), z: typePassword }],
  ])("is masked in %s", async (_, journeys) => {
    await using rig = await shopRig();
    for (const [name, steps] of Object.entries(journeys)) {
      rig.project.write(`.taphound/journeys/${name}.json`, { version: 1, name, steps });
    }
    const finished = await run(rig, ["suite", "--junit", ".taphound/build/junit.xml", "--json"]);
    const { exitCode, report, reportPath } = answerOf(finished);
    expect(exitCode, finished.stdout).toBe(0);
    const started = report.results.toSorted((a, b) => a.runs[0].startedAt.localeCompare(b.runs[0].startedAt));
    expect(started.map(({ name }) => name)).toEqual(Object.keys(journeys));
    expect(filesHolding(join(rig.project.path, ".taphound/build"), "tr0ub4dor")).toEqual([]);
    const folder = join(reportPath, "..", report.results.find(({ name }) => name === "note").runs[0].directory);
    const { artifacts } = JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
    expect(readFileSync(join(folder, artifacts.layout), "utf8")).toContain('"text":"••••"');
    expect(isBlack(join(folder, "screenshot.png"), boundsIn(join(folder, artifacts.layout), "note_field"))).toBe(true);
    const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
    for (const name of ["screenshot.png", "report.html"]) {
      expect(JSON.stringify(manifest)).toContain(sha256(readFileSync(join(folder, name))));
    }
  });
});

test.concurrent("a password is masked in a run on another device, whose failure quotes it", async () => {
  await using rig = await shopRig({ devices: 2 });
  const quoting = wait(sees(id("note_status"), { text: "other", timeoutMs: 100 }));
  rig.project.write(".taphound/journeys/note.json", {
    version: 1,
    name: "note",
    steps: [...saveNote(PASSWORD), quoting],
  });
  rig.project.write(".taphound/journeys/login.json", { version: 1, name: "login", steps: typePassword });
  const finished = await run(rig, ["suite", "--all-devices", "--junit", ".taphound/build/junit.xml", "--json"]);
  const { report } = answerOf(finished);
  expect(report.results.map(({ status }) => status)).toEqual(["passed", "failed"]);
  expect(report.results[1].runs[0].failure.message).toContain("Saved: ••••");
  expect(finished.stdout + finished.stderr).not.toContain("tr0ub4dor");
  expect(filesHolding(join(rig.project.path, ".taphound/build"), "tr0ub4dor")).toEqual([]);
});

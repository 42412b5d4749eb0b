import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startTaphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";

const SEARCH = `appId: ${SHOP}
env:
  QUERY: \${QUERY || "shoes"}
---
- launchApp:
    clearState: true
- tapOn:
    text: not now
    optional: true
- runFlow: common/search.yaml
- assertVisible: "\\\\d+ results"
- assertNotVisible:
    id: search_progress
- tapOn:
    id: result_name
    index: 1
- waitForAnimationToEnd
- assertVisible: Red shoes
- back
- launchApp
- runFlow:
    when: {visible: Enjoying.*}
    commands: [back]
- tapOn: Catalog
- scrollUntilVisible:
    element: Row 14
- assertVisible: {above: Row 14}
`;
const FLOWS = {
  "maestro/config.yaml": "flows:\n  - '*'\n",
  "maestro/search.yaml": SEARCH,
  "maestro/common/search.yaml": `\ufeffappId: ${SHOP}\r\n---\r\n- tapOn: search\r\n- tapOn: Search products\r\n- inputText: \${QUERY}\r\n- pressKey: Enter\r\n`,
};

const importFrom = (folder, ...more) =>
  taphoundJson(["journey", "import", "maestro", "--output", "out", ...more], { cwd: folder.path });

test.concurrent.each([
  [[], 0],
  [["no-results"], 1],
])(
  "a flow for the shop imports; with the bugs %j, verify exits %d",
  async (bugs, exitCode) => {
    // The broken shop would otherwise be given Maestro's 17 seconds.
    const impatient = SEARCH.replace(
      /- assertVisible: (".*")/,
      '- extendedWaitUntil: {visible: "8 results", timeout: 1000}',
    );
    using folder = tempFolder({ ...FLOWS, "maestro/search.yaml": bugs.length > 0 ? impatient : SEARCH });
    await using virtual = await startTestDevice({ profile: "instant", faults: ["rating-prompt"], bugs });
    expect(await importFrom(folder)).toMatchObject({
      exitCode: 0,
      imported: 1,
      skipped: ["maestro/common/search.yaml", "maestro/config.yaml"],
    });
    const answer = await taphoundJson(["verify", "--journey", "out/search.json", "--package", SHOP], {
      cwd: folder.path,
      env: virtual.env,
    });
    expect(answer.exitCode, answer.report.primaryFailure?.message).toBe(exitCode);
    const tapped = virtual.device.events("tap").map(({ label }) => label);
    expect(tapped.includes("Catalog")).toBe(exitCode === 0);
  },
  90_000,
);

test.concurrent("a refused flow is named by line and leaves no file; an edited Journey is kept", async () => {
  using folder = tempFolder({
    ...FLOWS,
    "maestro/js.yml": `appId: ${SHOP}\n---\n- back\n- runScript: x.js\n`,
    "out/search.json": "edited",
  });
  const { exitCode, flows } = await importFrom(folder);
  expect(exitCode).toBe(2);
  expect(flows).toMatchObject([
    {
      source: "maestro/js.yml",
      status: "refused",
      problems: [{ file: "maestro/js.yml", line: 4, kind: "invalid" }],
    },
    { status: "refused", problems: [{ message: expect.stringContaining("--force") }] },
  ]);
  const saved = () => readFileSync(join(folder.path, "out/search.json"), "utf8");
  expect([readdirSync(join(folder.path, "out")).sort(), saved()]).toEqual([["search.json"], "edited"]);
  await importFrom(folder, "--force");
  expect(JSON.parse(saved()).variables).toEqual({ QUERY: { default: "shoes" } });
});

test.concurrent("config.yaml chooses the tests and their order, and the answer begins with what blocks the most", async () => {
  const flow = (header, commands) => `appId: ${SHOP}\n${header}\n---\n- launchApp\n${commands}`;
  using folder = tempFolder({
    "maestro/config.yaml": "flows: ['**', '!old/*']\nexcludeTags: [slow]\nexecutionOrder: {flowsOrder: [z, Second]}",
    "maestro/a.yaml": flow("", "- runFlow: {file: parts/open.yaml, env: {PAGE: Cart}}\n- back"),
    "maestro/b.yaml": flow("name: Second\ntags: [smoke]", "- assertVisible: Shop"),
    "maestro/z.yaml": flow("", ""),
    "maestro/slow.yaml": flow("tags: [slow]", ""),
    "maestro/old/c.yaml": flow("", ""),
    "maestro/parts/open.yaml": flow("", "- tapOn: ${PAGE}"),
    "maestro/parts/ai.yaml": flow("", "- assertWithAI: fine"),
    "maestro/x.yaml": flow("", "- runFlow: parts/ai.yaml"),
    "maestro/y.yaml": flow("", "- runFlow: parts/ai.yaml"),
  });
  const { stdout } = await startTaphound(["journey", "import", "maestro", "--output", "out"], { cwd: folder.path })
    .done;
  expect(stdout.split("\n").slice(0, 2)).toEqual([
    expect.stringMatching(/^3 of 5 tests imported/),
    "maestro/parts/ai.yaml blocks 2 tests:",
  ]);
  await using virtual = await startTestDevice({ profile: "instant" });
  const { exitCode, report } = await taphoundJson(["suite", "out", "--package", SHOP], {
    cwd: folder.path,
    env: virtual.env,
  });
  const ran = report.results.toSorted((a, b) => a.runs[0].startedAt.localeCompare(b.runs[0].startedAt));
  expect([exitCode, ...ran.map(({ name, tags }) => [name, ...tags].join())]).toEqual([0, "z", "Second,smoke", "a"]);
});

test.concurrent("a script that git ignores is neither copied nor written into the Journey", async () => {
  using folder = tempFolder({
    ".gitignore": "account.js",
    "maestro/account.js": "output.word = 'open-sesame';",
    "maestro/a.yaml": `appId: ${SHOP}\n---\n- runScript: account.js\n- launchApp\n- inputText: \${output.word}`,
  });
  Bun.spawnSync(["git", "init", "-q"], { cwd: folder.path });
  await importFrom(folder);
  expect(readdirSync(join(folder.path, "out"))).toEqual(["a.json"]);
  const journey = readFileSync(join(folder.path, "out/a.json"), "utf8");
  expect(journey).not.toContain("sesame");
  expect(JSON.parse(journey).setup[0].input).toEqual({ file: "maestro/account.js" });

  folder.write("android/settings.gradle", "");
  await taphoundJson(["journey", "import", "../maestro", "--output", "out"], { cwd: join(folder.path, "android") });
  expect(readdirSync(join(folder.path, "android/out"))).toEqual(["a.json"]);
  expect(readFileSync(join(folder.path, "android/out/a.json"), "utf8")).not.toContain("sesame");

  folder.write(".git/index", "damaged");
  const { failure } = await importFrom(folder, "--force");
  expect([failure.code, readdirSync(join(folder.path, "out"))]).toEqual(["IO_ERROR", ["a.json"]]);
});

test.concurrent("a script that runs wild at import is left to the run, and the next flow still imports", async () => {
  const wild = [
    "for (;;);",
    "const all = []; for (;;) all.push(new Array(1e6).fill(1));",
    "/(a+)+$/.test('a'.repeat(99) + 'b');",
    "const next = () => Promise.resolve().then(next); next();",
    "const f = () => f() + 1; f();",
  ];
  using folder = tempFolder({
    ...Object.fromEntries(
      wild.flatMap((source, at) => [
        [`maestro/${at}.js`, source],
        [`maestro/${at}.yaml`, `appId: ${SHOP}\n---\n- runScript: ${at}.js`],
      ]),
    ),
    "maestro/z.yaml": `appId: ${SHOP}\n---\n- inputText: \${6 * 7}`,
  });
  expect((await importFrom(folder)).flows.length).toBe(6);
  expect(JSON.parse(readFileSync(join(folder.path, "out/z.json"), "utf8")).steps[0].text).toBe("42");
});

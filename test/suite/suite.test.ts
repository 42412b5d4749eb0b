import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { XMLValidator } from "fast-xml-parser";
import { answerOf, startTaphound, taphound } from "../support/cli.ts";
import { startTestDevice, until } from "../support/virtual.ts";
import { failing, many, OPEN_CART, passing, projectOf, statuses, tapStep } from "./support.ts";

setDefaultTimeout(90_000);

/** Passes from its second run on, since the cart outlives a restart. */
const SECOND_TIME_LUCKY = {
  version: 1,
  name: "Lucky",
  steps: [
    { action: "openLink", url: "shop://product/blue-shoes" },
    {
      action: "click",
      locator: { resourceId: "add_to_cart" },
      expect: { type: "element", locator: { text: "In cart: 2" }, timeoutMs: 1_500 },
    },
  ],
};

test.concurrent("it runs what the tags select, longest first, and reports in every format", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({
    a: passing("Short", { tags: ["smoke"] }),
    "a.meta": { no: "Journey" },
    "cart/b": failing("Broken", { tags: ["smoke"] }),
    c: passing("Long", { tags: ["cart"], steps: [OPEN_CART, { action: "back" }] }),
    d: passing("Slow", { tags: ["smoke", "slow"] }),
    e: passing("Untagged", { variables: { unset: {} } }),
  });
  const env = { ...virtual.env, GITHUB_STEP_SUMMARY: project.write("summary.md", "Earlier\n") };
  const selection = ["--tag", "smoke", "--tag", "cart", "--exclude-tag", "slow"];
  const answer = await project.run(["suite", ...selection, "--junit", "out/junit.xml"], env);

  expect(answer).toMatchObject({ status: "failed", exitCode: 1, failure: { code: "EXPECT_ELEMENT_FAILED" } });
  expect(statuses(answer)).toEqual({ Short: "passed", Long: "passed", Broken: "failed" });
  const order = answer.report.results.toSorted((a, b) => a.runs[0].startedAt.localeCompare(b.runs[0].startedAt));
  expect(order[0].name).toBe("Long");
  expect(JSON.parse(readFileSync(answer.reportPath, "utf8"))).toEqual(answer.report);
  expect(readdirSync(join(answer.directory, "runs")).length).toBe(3);
  expect((await project.run(["inspect", answer.directory])).ok).toBe(true);
  expect(readFileSync(answer.junitPath, "utf8")).toMatch(/name="Broken" classname="cart.b".*\n<failure/);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/^Earlier\n\n### .*FAILED: 1 failed, 2 passed/);
  expect(virtual.device.events("command").filter(({ argv }) => argv[0] === "app_process").length).toBe(1);
  expect(virtual.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
});

test.concurrent("every bad file is named before a device is touched", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({ good: passing("Good"), x: "{", y: { ...passing("Y"), step: [] } });
  const { exitCode, failure } = await project.run(["suite"], virtual.env);
  expect(exitCode).toBe(2);
  expect(failure.message).toMatch(/2 Journeys cannot run.*\n.*x\.json:1:2.*\n.*y\.json: step: unknown key/);
  expect(virtual.device.events("launch")).toEqual([]);
});

test.concurrent("a secret that one Journey leaves in the app is masked in the next one's evidence", async () => {
  await using virtual = await startTestDevice();
  const open = tapStep("open_note", { resourceId: "note_field" });
  const save = [
    open,
    { action: "inputText", locator: { resourceId: "note_field" }, text: "${PIN}" },
    { action: "click", locator: { resourceId: "save_note" } },
  ];
  const pin = (value) => ({ variables: { PIN: { secret: true, default: value } } });
  using project = projectOf({
    writes: passing("Writes", { ...pin("tulip-4711"), steps: save }),
    reads: passing("Reads", { ...pin("another"), steps: [open] }),
  });
  const { directory, report } = await project.run(["suite"], virtual.env);
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")).join("");
  expect(everything.includes("tulip-4711")).toBe(false);
  const [reads] = report.results;
  expect(readFileSync(join(directory, reads.runs[0].directory, "layout.json"), "utf8")).toContain("${PIN of ");
});

test.concurrent("every missing secret is named with the variable to set", async () => {
  const needing = (name) => passing(name, { variables: { [name]: { secret: true } } });
  using project = projectOf({ a: needing("PIN"), b: needing("TOKEN") });
  expect((await project.run(["suite"])).failure.hint).toMatch(/TAPHOUND_VAR_PIN.*TAPHOUND_VAR_TOKEN/);
});

test.concurrent.each([
  [["--tag", "smok"], /select none.*did you mean \\"smoke/],
  [["--tag", "smoke,variable"], /The tags here: smoke, variable/],
  [["empty"], /There is no Journey in/],
  [["nowhere"], /nowhere does not exist/],
  [["--shard", "0/2"], /count from 1/],
  [["--repeat", "0"], /1 or more/],
  [["--all-devices", "--device", "a"], /exclude each other/],
  [["--junit", "empty"], /not a plain file/],
  [["--tag", "variable"], /b\.json: The variable user has no value/],
])("suite %j is refused", async (args, message) => {
  using project = projectOf({
    a: passing("A", { tags: ["smoke"] }),
    b: passing("B", { tags: ["variable"], variables: { user: {} } }),
  });
  project.write("empty/notes.txt", "");
  const answer = await project.run(["suite", ...args, ...(args.includes("--tag") ? [] : ["--tag", "smoke"])]);
  expect(answer.exitCode).toBe(2);
  expect(JSON.stringify(answer.failure)).toMatch(message);
});

test.concurrent.each([
  ["--retries", "2", { status: "flaky", exitCode: 0 }, "<flakyFailure"],
  ["--repeat", "2", { status: "failed", exitCode: 1 }, "<failure"],
])("under %s a Journey that fails and then passes is flaky", async (flag, amount, verdict, element) => {
  await using virtual = await startTestDevice();
  using project = projectOf({ lucky: SECOND_TIME_LUCKY });
  const answer = await project.run(["suite", flag, amount, "--junit", "junit.xml"], virtual.env);
  expect(answer).toMatchObject({ ...verdict, report: { counts: { flaky: 1, passed: 0 } } });
  expect(answer.report.results[0].runs.map(({ status }) => status)).toEqual(["failed", "passed"]);
  expect(readFileSync(answer.junitPath, "utf8")).toContain(element);
});

test.concurrent.each([
  ["crash", "APP_CRASHED", "FATAL EXCEPTION"],
  ["anr", "APP_NOT_RESPONDING", "ANR in"],
])("--retries does not forgive a %s that would not come again", async (fault, code, logged) => {
  await using virtual = await startTestDevice({ profile: "instant", faults: [`${fault}:1`] });
  using project = projectOf({ a: passing("First"), b: passing("Second") });
  const answer = await project.run(["suite", "--retries", "1"], virtual.env);
  expect([answer.exitCode, answer.failure.code, statuses(answer)]).toEqual([
    1,
    code,
    { First: "failed", Second: "passed" },
  ]);
  const [run, ...retries] = answer.report.results[0].runs;
  expect(retries).toEqual([]);
  expect(readFileSync(join(answer.directory, run.directory, "logcat.txt"), "utf8")).toContain(logged);
});

test.concurrent("--bail begins nothing after a failure", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({ a: failing("First"), b: passing("Second") });
  const answer = await project.run(["suite", "--bail"], virtual.env);
  expect([answer.exitCode, statuses(answer)]).toEqual([1, { First: "failed", Second: "notRun" }]);
  expect(virtual.device.events("launch").length).toBe(1);
});

test.concurrent.skipIf(process.platform === "win32")("Ctrl-C keeps the results so far", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf(many(20));
  const { child, done } = startTaphound(["suite", "--json"], { cwd: project.path, env: virtual.env });
  await until(() => virtual.device.events("launch").length >= 2);
  child.kill("SIGINT");
  const answer = answerOf(await done);
  expect(answer).toMatchObject({ exitCode: 4, failure: { code: "INTERRUPTED" }, report: { counts: { total: 20 } } });
  expect(answer.report.counts.passed).toBeGreaterThan(0);
  expect(answer.report.counts.notRun).toBeGreaterThan(0);
  expect(existsSync(answer.htmlPath)).toBe(true);
  expect(virtual.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
});

test.concurrent("text that the app shows stays text in the terminal and in every report", async () => {
  await using virtual = await startTestDevice();
  const text = "</script>]]>\x1b[31m";
  const step = {
    action: "wait",
    expect: { ...tapStep("", { resourceId: "greeting" }).expect, text: "Hi", timeoutMs: 1_500 },
  };
  using project = projectOf({ a: passing(`Name ${text}`, { launch: { extras: { user: text } }, steps: [step] }) });
  const env = { ...virtual.env, GITHUB_STEP_SUMMARY: join(project.path, "summary.md") };
  const { stdout, stderr } = await taphound(["suite", "--junit", "junit.xml", "--reports", "out"], {
    cwd: project.path,
    env,
  });
  const read = (...path) => readFileSync(join(project.path, ...path), "utf8");
  expect(stdout).toContain("Hello, </script>]]>");
  expect(stderr).toContain("[1/1] Name </script>]]>\\u001b[31m");
  expect(stdout + stderr).not.toContain("\x1b");
  expect(XMLValidator.validate(read("junit.xml"))).toBe(true);
  for (const markup of [read("junit.xml"), read("summary.md")])
    expect(markup).toContain("Hello, &lt;/script&gt;]]&gt;");
  const html = read("out", readdirSync(join(project.path, "out"))[0], "report.html");
  expect(html).toContain("Hello, \\u003c/script>]]>");
  expect(html).not.toContain("</script>]]>");
});

test.concurrent("verify writes JUnit and the job summary too", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({ a: failing("Broken") });
  const env = { ...virtual.env, GITHUB_STEP_SUMMARY: join(project.path, "summary.md") };
  const answer = await project.run(["verify", "--journey", ".taphound/journeys/a.json", "--junit", "junit.xml"], env);
  expect(readFileSync(answer.junitPath, "utf8")).toMatch(/name="Broken" classname="a".*\n<failure/);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("EXPECT_ELEMENT_FAILED");
});

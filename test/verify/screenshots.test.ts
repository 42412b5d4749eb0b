import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodePng } from "../../src/baselines/pixels.ts";
import { generationRig } from "../generation/rig.ts";
import { connect, YES } from "../mcp/support.ts";
import { taphoundJson } from "../support/cli.ts";
import { click, id, open, says, shopRig, type, wait } from "../support/journeys.ts";

const BASELINES = ".taphound/baselines/1080x2400-420dpi";
const looksLike = (name, more = {}) => ({ type: "screenshot", name, timeoutMs: 1_500, ...more });
const CLOCK = { ignore: [id("offer_clock")] };

const approve = (rig, ...args) => taphoundJson(["baseline", "approve", ...args], { cwd: rig.project.path });
const folderOf = (run) => run.report.artifacts.directory;
const pixelAt = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

test.concurrent("a wrong colour fails and a moving clock does not", async () => {
  const steps = (more = {}) => [
    { ...open("Offers"), expect: looksLike("offers/whole", { ...CLOCK, ...more }) },
    click(id("claim_offer"), [
      says("offer_status", "Code: SPRING"),
      looksLike("claim", { locator: id("claim_offer"), ...more }),
    ]),
  ];
  await using rig = await shopRig();
  const first = await rig.verify(steps());
  expect(first.verdict).toBe(
    `1 BASELINE_MISSING: The screenshot "offers/whole" has no baseline at ${BASELINES}/offers/whole.png.`,
  );
  expect(first.report.secondaryErrors).toMatchObject([{ code: "BASELINE_MISSING", stepIndex: 1 }]);
  expect(existsSync(join(rig.project.path, BASELINES))).toBe(false);

  const { approved } = await approve(rig, join(folderOf(first), "report.html"));
  expect(approved.map(({ baseline }) => baseline)).toEqual([`${BASELINES}/offers/whole.png`, `${BASELINES}/claim.png`]);
  const whole = decodePng(readFileSync(join(rig.project.path, approved[0].baseline)), "");
  expect([10, 1200, 2395].map((y) => pixelAt(whole, 540, y)[3])).toEqual([0, 255, 0]);

  await using broken = await shopRig({ bugs: ["wrong-colour"] });
  cpSync(join(rig.project.path, BASELINES), join(broken.project.path, BASELINES), { recursive: true });
  const [again, wrong] = await Promise.all([rig.verify(steps()), broken.verify(steps())]);
  expect(again.verdict).toBe("passed");
  expect(again.report.steps[0].comparisons).toMatchObject([{ status: "same", share: 0 }]);
  expect(wrong.verdict).toMatch(
    /^1 EXPECT_SCREENSHOT_FAILED: The screenshot "offers\/whole" differs from .* in [\d.]+% of its pixels\.$/,
  );
  expect(wrong.report.steps[1].expectations.map(({ status }) => status)).toEqual(["passed", "failed"]);
  const [{ differencePath, expectedPath }] = wrong.report.steps[1].comparisons;
  expect(pixelAt(decodePng(wrong.file(differencePath), ""), 5, 5)).toEqual([255, 0, 0, 255]);
  expect(wrong.file(expectedPath)).toEqual(readFileSync(join(rig.project.path, BASELINES, "claim.png")));

  const tolerant = await broken.verify(steps({ tolerance: 0.2 }));
  expect(tolerant.verdict).toMatch(/^1 EXPECT_SCREENSHOT_FAILED: The screenshot "claim" .*, where 20% may\.$/);
  const partly = await approve(broken, folderOf(wrong), "--name", "claim");
  expect(partly.approved).toMatchObject([{ name: "claim", replaced: true }]);
  expect((await approve(rig, folderOf(again))).failure.message).toStartWith("No screenshot failed its comparison");
});

test.concurrent("a secret is in no baseline, which then holds for another secret and another backend", async () => {
  const journey = {
    variables: { QUERY: { secret: true } },
    steps: [open("Search"), type("search_field", "${QUERY}", looksLike("search"))],
  };
  await using rig = await shopRig();
  const first = await rig.verify(journey, { env: { TAPHOUND_VAR_QUERY: "first-secret" } });
  await approve(rig, folderOf(first));
  const { bounds } = first.report.steps[1].touch;
  const baseline = decodePng(readFileSync(join(rig.project.path, BASELINES, "search.png")), "");
  expect(pixelAt(baseline, bounds.left + 40, (bounds.top + bounds.bottom) >> 1)).toEqual([0, 0, 0, 0]);
  const options = { env: { TAPHOUND_VAR_QUERY: "another-one" }, args: ["--backend", "system-uiautomator"] };
  expect((await rig.verify(journey, options)).verdict).toBe("passed");
  const closed = { ...journey, steps: [...journey.steps, { action: "hideKeyboard", expect: looksLike("search") }] };
  expect((await rig.verify(closed, { env: options.env })).failure).toMatchObject({
    code: "EXPECT_SCREENSHOT_FAILED",
    stepIndex: 2,
  });
});

test.concurrent("a later failure of another kind is the run's cause, and a picture of nothing is no pass", async () => {
  await using rig = await shopRig();
  const later = await rig.verify([wait(looksLike("home")), wait({ ...says("nothing", "here"), timeoutMs: 300 })]);
  expect(later.failure).toMatchObject({ code: "EXPECT_ELEMENT_FAILED", stepIndex: 1 });
  expect(later.report.secondaryErrors).toMatchObject([{ code: "BASELINE_MISSING", stepIndex: 0 }]);
  const locator = id("open_offers");
  const nothing = await rig.verify([wait(looksLike("none", { locator, ignore: [locator], timeoutMs: 300 }))]);
  expect(nothing.verdict).toMatch(/^3 COLLECTION_FAILED: The screenshot "none" shows nothing/);

  const report = JSON.parse(later.file("report.json"));
  for (const [change, problem] of [
    [{ baseline: `${BASELINES}/../../config.png` }, "must be a baseline's path"],
    [{ actualPath: "../../../config.json" }, "which is not in its folder"],
  ]) {
    const steps = [{ comparisons: [{ ...report.steps[0].comparisons[0], ...change }] }];
    rig.project.write(".taphound/build/runs/edited/report.json", { ...report, steps });
    expect((await approve(rig, ".taphound/build/runs/edited")).failure.message).toContain(problem);
  }
});

test.concurrent("a generation publishes only once the user has approved its picture, over MCP too", async () => {
  await using rig = await generationRig();
  await rig.start();
  const step = await rig.propose({ action: "click", locator: id("open_offers"), expect: looksLike("offers", CLOCK) });
  expect(step.warnings.join()).toContain("has no baseline yet");
  const finalize = () => rig.do("finalize", "--output", ".taphound/journeys/offers.json");
  const { failure } = await finalize();
  expect(failure.message).toContain("BASELINE_MISSING");

  const call = async (answers) => {
    await using server = await connect(rig.project.path, { answers });
    const { content } = await server.client.callTool({
      name: "baseline_approve",
      arguments: { folder: join(failure.details.reportPath, "..") },
    });
    return JSON.parse(content[0].text);
  };
  expect((await call(undefined)).failure.message).toContain("Only the user can approve");
  expect((await call([{ action: "decline" }])).failure.message).toContain("did not approve");
  expect(existsSync(join(rig.project.path, BASELINES))).toBe(false);
  expect(await call([YES])).toMatchObject({ status: "approved" });
  expect((await finalize()).exitCode).toBe(0);
});

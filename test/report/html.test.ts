import { afterAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { encodePng } from "../../src/baselines/pixels.ts";
import { saveRun } from "../../src/report/run-folder.ts";
import { saveSuite } from "../../src/report/suite-folder.ts";
import { tempFolder } from "../support/cli.ts";
import { failureOf, HOSTILE, recordOf, stepOf, suiteOf } from "../support/reports.ts";

setDefaultTimeout(60_000);

const executablePath = Bun.which("chromium") ?? Bun.which("chromium-browser");

describe.skipIf(!executablePath)("report.html in Chromium", () => {
  const folder = tempFolder();
  let launching;
  afterAll(async () => {
    await (await launching)?.close();
    folder[Symbol.dispose]();
  });

  /** Disposing of it fails the test if the page logged an error or asked for anything but itself. */
  async function open(path, options = {}) {
    launching ??= import("playwright-core").then(({ chromium }) => chromium.launch({ executablePath }));
    const page = await (await launching).newPage(options);
    const url = pathToFileURL(path).href;
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on(
      "request",
      (request) => request.url() !== url && !request.url().startsWith("blob:") && problems.push(request.url()),
    );
    await page.goto(url);
    const texts = (selector) => page.locator(selector).allTextContents();
    const dispose = () => page.close().then(() => expect(problems).toEqual([]));
    return { page, texts, [Symbol.asyncDispose]: dispose };
  }

  const runPage = (options) => join(saveRun(folder.path, recordOf(options)).report.artifacts.directory, "report.html");

  function suitePage(journeys, saved = journeys.flat()) {
    const directory = join(folder.path, crypto.randomUUID());
    for (const record of saved) saveRun(join(directory, "runs"), record);
    return saveSuite(directory, suiteOf(journeys)).htmlPath;
  }

  test("a run shows its failure first, then each step with its marks", async () => {
    const expectation = { type: "element", description: 'text="Cart"', status: "passed", heldBefore: true };
    const inner = stepOf(0, { status: "skipped", touch: undefined, layoutPath: undefined });
    const group = stepOf(1, { action: "group", status: "skipped", touch: undefined, steps: [inner] });
    const steps = [stepOf(0, { expectation }), group, stepOf(2, { status: "failed", touch: undefined })];
    const notReached = [{ number: "4", description: "back" }];
    const journey = { name: "Save", sha256: "a".repeat(64), provenance: "edited" };
    await using view = await open(runPage({ steps, journey, notReached, failure: failureOf({ stepIndex: 2 }) }));
    expect(await view.texts("h2")).toEqual(["Failure at step 3 of 4LOCATOR_NOT_FOUND", "Steps", "Logcat"]);
    expect(await view.texts(".badge")).toEqual(["edited since published", "held before", "condition did not hold"]);
    expect(await view.texts(".number")).toEqual(["1", "2", "2.1", "3", "4"]);
    expect(await view.texts(".time")).toEqual(["100 ms", "skipped", "skipped", "100 ms", "not reached"]);
    expect(await view.texts(".pane h3")).toEqual(["failedStep 3 of 4"]);
    expect(await view.texts(".candidates code")).toEqual(['{"text":"Save"}']);
    await view.page.locator(".row").first().click();
    const target = await view.page.locator(".pane rect.target").boundingBox();
    const tap = await view.page.locator(".pane .tap").boundingBox();
    expect(tap.x + tap.width / 2).toBeCloseTo(target.x + target.width / 2, 0);
    expect(tap.y + tap.height / 2).toBeCloseTo(target.y + target.height / 2, 0);
    await view.page.keyboard.press("ArrowRight");
    expect(await view.texts(".pane h3")).toEqual(["skippedStep 2 of 4"]);
  });

  test("choosing a step seeks the video, in the part that holds it", async () => {
    const steps = [0, 1].map((index) => stepOf(index, { startedAtMs: 2_000 + index * 200_000 }));
    const record = recordOf({ steps });
    record.report.video = [
      { path: "video.mp4", startedAtMs: 500, finishedAtMs: 180_500 },
      { path: "video-2.mp4", startedAtMs: 181_000, finishedAtMs: 210_000 },
    ];
    for (const { path } of record.report.video) record.files.set(path, Buffer.from(path));
    await using view = await open(join(saveRun(folder.path, record).report.artifacts.directory, "report.html"));
    const place = () => view.page.locator("video").evaluate(({ src, currentTime }) => ({ src, currentTime }));
    const first = await place();
    await view.page.locator(".row").last().click();
    const second = await place();
    expect([first.currentTime, second.currentTime]).toEqual([1.5, 21]);
    expect(second.src).not.toBe(first.src);
  });

  test("a failed comparison shows the baseline, the screenshot and the difference", async () => {
    const paths = { expectedPath: "expected.png", actualPath: "actual.png", differencePath: "difference.png" };
    const comparison = {
      name: "cart",
      baseline: "cart.png",
      status: "different",
      share: 0.125,
      tolerance: 0,
      ...paths,
    };
    const record = recordOf({ steps: [stepOf(0, { comparisons: [comparison] })] });
    for (const [at, path] of Object.values(paths).entries())
      record.files.set(path, encodePng({ width: at + 1, height: 1, data: new Uint8Array((at + 1) * 4) }));
    await using view = await open(join(saveRun(folder.path, record).report.artifacts.directory, "report.html"));
    expect(await view.texts(".comparison figcaption")).toEqual(["Baseline", "This run", "12.5% differ"]);
    const widths = await view.page.locator(".comparison img").evaluateAll((all) => all.map((img) => img.naturalWidth));
    expect(widths).toEqual([1, 2, 2, 3]);
  });

  test("an app's text stays text, in a run and in a suite", async () => {
    const failure = failureOf({ message: HOSTILE, hint: HOSTILE }, HOSTILE);
    const hostile = { name: HOSTILE, label: HOSTILE, notes: [HOSTILE], failure };
    for (const path of [runPage(hostile), suitePage([[recordOf(hostile)]])]) {
      await using view = await open(path);
      for (const row of await view.page.locator("summary").all()) await row.click();
      const message = await view.page.locator(".message").textContent();
      expect(message).toStartWith('</script><img src=x onerror="document.title=1">]]><!-- `$&` \\u001b[31m\\u0000');
      expect(await view.page.locator("img").count()).toBe(0);
      expect(await view.page.title()).toStartWith("FAILED");
      expect(JSON.parse(await view.page.locator(".candidates code").textContent())).toEqual({ text: HOSTILE });
    }
  });

  test("it follows the theme, and never scrolls sideways", async () => {
    const long = "x".repeat(300);
    const record = recordOf({ name: long, label: long, failure: failureOf({ message: long }, long) });
    await using view = await open(suitePage([[record]]));
    await view.page.locator("summary").click();
    await view.page.locator(".failure").waitFor();
    const backgrounds = new Set();
    for (const [colorScheme, width] of [
      ["light", 1400],
      ["dark", 340],
    ]) {
      await view.page.emulateMedia({ colorScheme });
      await view.page.setViewportSize({ width, height: 800 });
      backgrounds.add(await view.page.evaluate("getComputedStyle(document.documentElement).backgroundColor"));
      expect(await view.page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
      const screen = await view.page.locator(".failure > .screen").boundingBox();
      expect(screen.x + screen.width).toBeLessThan(width);
    }
    expect(backgrounds.size).toBe(2);
  });

  test("without scripts it shows the summary", async () => {
    await using view = await open(runPage({ failure: failureOf() }), { javaScriptEnabled: false });
    expect(await view.page.locator("body").innerText()).toContain("LOCATOR_NOT_FOUND: No element matched");
  });

  test("a suite of 2,000 lists the gravest first, a page at a time, and can be searched", async () => {
    const flaky = [recordOf({ name: "Flaky", failure: failureOf() }), recordOf()];
    const broken = [recordOf({ name: "Broken", failure: failureOf() })];
    const passing = Array.from({ length: 1_998 }, (_, number) => [recordOf({ name: `Journey ${number}` })]);
    const path = suitePage([...passing, flaky, broken], [...flaky, ...broken]);
    expect(statSync(path).size).toBeLessThan(2_000_000);
    await using view = await open(path);
    const names = await view.texts(".title b");
    expect([names.length, ...names.slice(0, 3)]).toEqual([100, "Broken", "Flaky", "Journey 0"]);
    expect(await view.page.locator("details[open]").count()).toBe(0);
    await view.page.getByText("Show more (1900 left)").click();
    expect((await view.texts(".title b")).length).toBe(200);

    await view.page.getByRole("button", { name: "1 flaky" }).click();
    await view.page.locator("summary").click();
    await view.page.locator(".failure").waitFor();
    await view.page.getByText("Run 1, retry 1: passed").click();
    expect(await view.texts("h2")).toEqual(["Steps"]);

    await view.page.getByText("2000 in all").click();
    await view.page.getByLabel("Search").fill("journey 1997");
    await view.page.locator("summary").click();
    expect(await view.page.getByText("the run's own page").getAttribute("href")).toMatch(
      /^\.\/runs\/.+\/report\.html$/,
    );
  });
});

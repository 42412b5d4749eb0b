import { describe, expect, test } from "bun:test";
import { answerOf, startTaphound } from "../support/cli.ts";
import { click, id, says, sees, shopRig, wait } from "../support/journeys.ts";

const BRIEF = { timeoutMs: 700 };
const back = (expect) => ({ action: "back", expect });
const text = (text) => ({ text });

const DEVICES = [
  ["the driver", { backend: "driver" }],
  ["a dump with drawing-order", { backend: "system-uiautomator", api: 35 }],
  ["a dump without it", { backend: "system-uiautomator", api: 31 }],
];

describe.concurrent.each(DEVICES)("on %s", (_, device) => {
  async function ordersRig() {
    const rig = await shopRig({ ...device, config: { idle: { timeoutMs: 3000 } } });
    const run = (...steps) =>
      rig.verify({ launch: { url: "shop://orders" }, steps: [wait(sees(id("orders_list"))), ...steps] });
    return Object.assign(rig, { run });
  }

  test("what a drawer hides is neither visible nor absent, and what it dims is not touched", async () => {
    await using rig = await ordersRig();
    const unseen = await rig.run(
      click(id("orders_menu"), sees(text("Folder 1"))),
      wait(sees(text("Order placed"), BRIEF)),
    );
    expect(unseen.verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*behind a drawer/);
    const covered = await rig.run(click(id("orders_menu"), sees(text("Order placed"), { absent: true, ...BRIEF })));
    expect(covered.verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*behind a drawer/);
    const dimmed = await rig.run(click(id("orders_menu"), sees(text("Folder 1"))), click(id("orders_tips")));
    expect(dimmed.verdict).toMatch(/^1 ACTION_FAILED.*covered by the scrim of a drawer/);
    expect(rig.tapped()).toEqual(Array(3).fill("orders_menu"));
  });

  test("a scroll and a swipe go to the drawer's list, and the outline offers only the drawer", async () => {
    await using rig = await ordersRig();
    const { verdict } = await rig.run(
      click(id("orders_menu"), sees(text("Folder 1"))),
      { action: "scrollTo", locator: text("Folder 16") },
      click(text("Folder 16"), says("orders_status", "Showing Folder 16")),
      click(id("orders_menu"), sees(id("drawer_list"))),
      { action: "swipe", direction: "up" },
    );
    expect(verdict).toBe("passed");
    expect([...new Set(rig.device.events("swipe").map(({ id }) => id))]).toEqual(["drawer_row"]);
    const observed = startTaphound(["observe", "--outline", "--json"], { cwd: rig.project.path, env: rig.virtual.env });
    const { outline } = answerOf(await observed.done).report;
    expect(outline.filter((line) => line.endsWith(" click") && !line.includes("Folder"))).toEqual([]);
    expect(outline).toContain('{"resourceId":"orders_tips"} "Tips" covered');
  });

  test("a sheet hides the rows under it, and not those above it", async () => {
    await using rig = await ordersRig();
    const { verdict, failure } = await rig.run(
      click(id("orders_sort"), sees(text("Sort by"))),
      wait(sees(text("Order 1"))),
      click(text("Oldest"), says("orders_status", "Sorted by Oldest")),
      wait(sees(text("Order 6"))),
      click(id("orders_sort"), sees(text("Sort by"))),
      wait(sees(text("Order 6"), BRIEF)),
    );
    expect([verdict, failure.stepIndex]).toEqual([
      expect.stringMatching(/^1 EXPECT_ELEMENT_FAILED.*behind a sheet/),
      6,
    ]);
  });

  test("what lies under another page is absent, until Back", async () => {
    await using rig = await ordersRig();
    const { verdict } = await rig.run(
      click(text("Order 3"), says("order_title", "Details of order 3")),
      wait(sees(text("Order placed"), { absent: true, timeoutMs: 1200 })),
      back(sees(text("Order placed"))),
    );
    expect(verdict).toBe("passed");
  });

  test("a transparent overlay hides nothing, and takes no touch", async () => {
    await using rig = await ordersRig();
    const { verdict } = await rig.run(
      click(id("orders_tips"), sees(id("tip_text"))),
      wait(sees(text("Order placed"))),
      click(text("Order 2"), says("order_title", "Details of order 2")),
    );
    expect(verdict).toBe("passed");
  });

  test("a list full of rows under a bar is swiped and scrolled where it gets the drag", async () => {
    await using rig = await ordersRig();
    const { verdict } = await rig.run(
      { action: "scrollTo", locator: text("Order 20") },
      click(text("Order 20"), says("order_title", "Details of order 20")),
      click(id("order_close"), sees(id("orders_list"))),
      { action: "swipe", direction: "up", locator: id("orders_list") },
    );
    expect(verdict).toBe("passed");
    expect([...new Set(rig.device.events("swipe").map(({ id }) => id))]).toEqual(["order_row"]);
  });
});

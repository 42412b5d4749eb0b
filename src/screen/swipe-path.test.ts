import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { node, screenWith } from "../../test/support/screens.ts";
import { locate } from "./locate.ts";
import { holds } from "./rect.ts";
import { freeArea, mainScrollable } from "./scrolling.ts";
import { swipePath } from "./swipe-path.ts";

const row = (text, top, bottom, right = 1000) => node({ text, clickable: true, at: [0, top, right, bottom] });
const list = (id, at, more, ...rows) =>
  node({ id, class: "android.widget.ScrollView", scrollable: true, at, ...more }, rows);
const FULL = list("list", [0, 0, 1000, 2000], {}, row("Row 1", 0, 1000), row("Row 2", 1000, 2000));
const UP = { direction: "up", share: 0.6 };
const named = (screen, id) => locate(screen, { resourceId: id }).node;
const path = (screen, id, swipe = UP) => swipePath(screen, id && named(screen, id), swipe);

test("a list, or a box around it, is not covered by its own rows", () => {
  const screen = screenWith(node({ id: "box" }, FULL));
  for (const id of ["list", "box"])
    expect(path(screen, id)).toEqual({ point: { x: 500, y: 1599 }, to: { x: 500, y: 400 } });
});

test("a bar over a list's foot is no part of it", () => {
  const screen = screenWith(FULL, node({ at: [0, 1400, 1000, 2000] }, row("Now playing", 1400, 1700)));
  expect(freeArea(screen, named(screen, "list"))).toEqual({ left: 0, top: 0, right: 1000, bottom: 1400 });
  expect(path(screen, "list")).toEqual({ point: { x: 500, y: 1119 }, to: { x: 500, y: 280 } });
});

test("the drag begins beside a floating button, and keeps its length", () => {
  const screen = screenWith(FULL, node({ desc: "Add", clickable: true, at: [450, 1500, 700, 1700] }));
  expect(path(screen, "list")).toEqual({ point: { x: 434, y: 1599 }, to: { x: 434, y: 400 } });
});

test("the drag begins outside a small list inside, and outside the system's gesture edges", () => {
  const inner = list("inner", [0, 1400, 1000, 1700], {});
  expect(path(screenWith(list("list", [0, 0, 1000, 2000], {}, inner)), "list").point).toEqual({ x: 500, y: 1716 });
  const starts = ["up", "down", "left", "right"].map(
    (direction) => path(screenWith(FULL), "list", { direction, share: 1 }).point,
  );
  expect(starts.map(({ x, y }) => [x, y])).toEqual([
    [500, 1850],
    [500, 150],
    [850, 1000],
    [150, 1000],
  ]);
});

test("a handle that lies wholly in a gesture edge is swiped all the same", () => {
  const screen = screenWith(node({ id: "handle", at: [400, 1920, 600, 1980] }));
  expect(path(screen, "handle", { ...UP, toEdge: true })).toEqual({
    point: { x: 500, y: 1950 },
    to: { x: 500, y: 200 },
  });
});

test("the other places lie further along a list, and above and below a page's middle", () => {
  const paths = (direction) =>
    [0, 1, 2].map((place) => {
      const { point, to } = path(screenWith(FULL), "list", { direction, share: 0.6, place });
      return `${point.x},${point.y} to ${to.x},${to.y}`;
    });
  expect(paths("up")).toEqual(["500,1599 to 500,400", "500,1000 to 500,100", "150,700 to 150,100"]);
  expect(paths("left")).toEqual(["799,1000 to 200,1000", "799,1599 to 200,1599", "799,300 to 200,300"]);
});

test("the list in front is the drawer's, and the one under its scrim is refused", () => {
  const drawer = (menu) => screenWith(node({ class: "androidx.drawerlayout.widget.DrawerLayout" }, FULL, menu));
  const screen = drawer(list("menu", [0, 0, 400, 2000], {}, row("Inbox", 0, 200, 400)));
  expect(mainScrollable(screen, "vertical").resourceId).toBe("menu");
  expect([path(screen, undefined).point.x, path(screen, "list").coveredBy]).toEqual([
    200,
    expect.stringContaining("drawer"),
  ]);
  const short = drawer(node({ at: [0, 0, 400, 2000] }, row("Inbox", 0, 200, 400)));
  expect([mainScrollable(short, "vertical"), path(short, undefined).point.x]).toEqual([undefined, 200]);
});

test("the list in front is the sheet's, though the page's is larger", () => {
  const sheet = node(
    { id: "bottom_sheet", at: [0, 1300, 1000, 2000] },
    list("choices", [0, 1300, 1000, 2000], {}, row("Red", 1300, 1500)),
  );
  const page = list("list", [0, 0, 1000, 2000], {}, row("Row 1", 0, 200), row("Row 9", 1600, 1800));
  expect(mainScrollable(screenWith(page, sheet), "vertical").resourceId).toBe("choices");
});

test("a swipe with no locator passes over a row of chips", () => {
  const chips = node({ class: "android.widget.HorizontalScrollView", scrollable: true, at: [0, 100, 1000, 200] });
  expect(path(screenWith(chips), undefined, { direction: "left", share: 0.6 }).point.y).toBe(1000);
});

test("whatever floats over a list, a drag begins on the list alone and moves the way that was asked", () => {
  const box = fc
    .tuple(fc.nat(9), fc.nat(19), fc.nat(9), fc.nat(6))
    .map(([x, y, w, h]) => [x, y, x + w + 1, y + h + 1].map((n) => n * 100));
  const steps = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
  const property = fc.property(
    fc.array(box, { maxLength: 5 }),
    fc.constantFrom(...Object.keys(steps)),
    fc.nat(2),
    (boxes, direction, place) => {
      const floats = boxes.map((at, index) => node({ id: "float", clickable: true, at, "drawing-order": index + 2 }));
      const screen = screenWith(list("list", [0, 0, 1000, 2000], { "drawing-order": 1 }), floats);
      const { point, to } = path(screen, "list", { direction, share: 0.6, place });
      if (!point) return void expect(boxes.length).toBeGreaterThan(2);
      expect(screen.nodes.filter(({ clickable, bounds }) => clickable && holds(bounds, point))).toEqual([]);
      expect([Math.sign(to.x - point.x), Math.sign(to.y - point.y)]).toEqual(steps[direction]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

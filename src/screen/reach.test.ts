import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { KEYBOARD, node, screenFrom, screenWith, window } from "../../test/support/screens.ts";
import { locate } from "./locate.ts";
import { isEnabled } from "./node.ts";
import { touchPoint } from "./reach.ts";
import { holds, shareIn } from "./rect.ts";
import { freeArea, mainScrollable } from "./scrolling.ts";

const button = (id, at, more, ...children) => node({ id, at, clickable: true, ...more }, ...children);
const reach = (screen) => touchPoint(screen, locate(screen, { resourceId: "target" }).node);
const WIDE = [0, 1000, 1000, 1100];
const CENTRE = { point: { x: 500, y: 1050 } };
const LEFT_PART = { point: { x: 200, y: 1050 } };
const FAB = [400, 950, 700, 1150];
const FIELD = { class: "android.widget.EditText" };
const SEARCH = [
  button("back", [0, 1000, 150, 1100]),
  button("field", [150, 1000, 850, 1100], FIELD),
  button("voice", [850, 1000, 1000, 1100]),
];

test.each([
  ["nothing in the way", [button("target", WIDE)], CENTRE],
  ["a later button over the centre", [button("target", WIDE), button("fab", FAB)], LEFT_PART],
  [
    "a disabled one, which takes the touch too",
    [button("target", WIDE), button("fab", FAB, { enabled: false })],
    LEFT_PART,
  ],
  ["an earlier small button that may float", [button("fab", FAB), button("target", WIDE)], LEFT_PART],
  [
    "a later button drawn first",
    [button("target", WIDE, { "drawing-order": 2 }), button("fab", FAB, { "drawing-order": 1 })],
    CENTRE,
  ],
  ["a large row beneath", [button("row", [0, 0, 1000, 1060]), button("target", WIDE)], CENTRE],
  ["its own button at its centre", [button("target", WIDE, {}, button("remove", [400, 1000, 700, 1100]))], LEFT_PART],
  [
    "a box around one button",
    [node({ id: "target", at: WIDE }, button("inner", [400, 1000, 700, 1100]))],
    { point: { x: 550, y: 1050 } },
  ],
  [
    "a label with a sibling over it",
    [button("row", WIDE, {}, node({ id: "target", at: WIDE }), button("x", FAB))],
    LEFT_PART,
  ],
  ["its labelled twin inside it", [button("target", WIDE, {}, button("toggle", WIDE, { text: "Sort" }))], CENTRE],
  ["a label under its field", [node({ id: "target", text: "Weight", at: WIDE }), button("field", WIDE, FIELD)], CENTRE],
  [
    "a card under a bare control",
    [button("target", WIDE, { text: "Oslo", "drawing-order": 1 }), button("over", WIDE, { "drawing-order": 2 })],
    CENTRE,
  ],
  ["a box around a field and two buttons", [node({ id: "target", at: [0, 1000, 1000, 1140] }, SEARCH)], CENTRE],
  ["a clickable box around them", [button("target", [0, 1000, 1000, 1140], {}, SEARCH)], CENTRE],
  [
    "a list full of rows",
    [node({ id: "target", scrollable: true }, button("a", [0, 0, 1000, 900]), button("b", [0, 900, 1000, 2000]))],
    { point: { x: 500, y: 1450 } },
  ],
  [
    "a page, whose background is meant",
    [node({ id: "target" }, button("a", [0, 0, 1000, 100]), button("b", [0, 900, 1000, 1100]))],
    { point: { x: 500, y: 1550 } },
  ],
])("%s", (_, children, expected) => {
  expect(reach(screenWith(children))).toEqual(expected);
});

test("names what covers all of it, or all but a seam", () => {
  const snackbar = (at) => button("snackbar", at, { text: "Undo", "drawing-order": 2 });
  const target = button("target", WIDE, { "drawing-order": 1 });
  expect(reach(screenWith(snackbar(WIDE), target))).toEqual({
    coveredBy: 'snackbar "Undo" at [0,1000][1000,1100]',
    keyboard: false,
  });
  expect(reach(screenWith(target, snackbar([0, 1003, 1000, 1200]))).point).toBeUndefined();
});

test("a box is refused while the control inside it is disabled, and a container that its controls fill", () => {
  const box = node({ id: "target", at: WIDE }, button("pay", WIDE, { enabled: false }));
  expect(reach(screenWith(box)).coveredBy).toBe("its disabled pay at [0,1000][1000,1100]");
  expect(
    reach(
      screenWith(button("target", WIDE, {}, button("a", [0, 1000, 400, 1100]), button("b", [400, 1000, 1000, 1100]))),
    ).coveredBy,
  ).toStartWith("b at");
});

test("a disabled field that says that it is clickable stays disabled, with its label", () => {
  const screen = screenWith(button("place", WIDE, { ...FIELD, enabled: false }, node({ text: "Choose", at: WIDE })));
  expect(isEnabled(locate(screen, { text: "Choose" }).node)).toBe(false);
});

test("keeps clear of the keyboard and the system bars", () => {
  const under = (cover, at) => screenFrom(cover, window(1, true, {}, button("target", at)));
  const bar = window(3, false, { package: "com.android.systemui", at: [0, 0, 1000, 100] });
  expect(reach(under(KEYBOARD, [0, 1160, 1000, 1300]))).toEqual({ point: { x: 500, y: 1180 } });
  expect(reach(under(KEYBOARD, [0, 1197, 1000, 1300]))).toEqual({ coveredBy: "the keyboard", keyboard: true });
  expect(reach(under(bar, [0, 0, 100, 90])).coveredBy).toContain("com.android.systemui");
  expect(freeArea(under(bar + KEYBOARD, WIDE), undefined)).toEqual({ left: 0, top: 100, right: 1000, bottom: 1200 });
});

test("picks the scrollable by its axis", () => {
  const chips = [0, 1].map((at) => node({ at: [at * 200, 0, at * 200 + 200, 1500] }));
  const rows = [0, 1].map((at) => node({ at: [0, 1500 + at * 100, 1000, 1600 + at * 100] }));
  const screen = screenWith(
    node({ id: "carousel", scrollable: true, at: [0, 0, 1000, 1500] }, chips),
    node({ id: "list", scrollable: true, at: [0, 1500, 1000, 2000] }, rows),
  );
  expect(["horizontal", "vertical"].map((axis) => mainScrollable(screen, axis).resourceId)).toEqual([
    "carousel",
    "list",
  ]);
});

test("a tap at the point goes to the target, as Android dispatches it", () => {
  const box = fc
    .tuple(fc.nat(8), fc.nat(8), fc.nat(6), fc.nat(6))
    .map(([x, y, w, h]) => [x, y, x + w + 1, y + h + 1].map((n) => n * 50));
  const { tree } = fc.letrec((tie) => ({
    tree: fc.record({
      at: box,
      clickable: fc.boolean(),
      z: fc.nat(3),
      children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie("tree"), { maxLength: 3 })),
    }),
  }));
  let labels = 0;
  const write = ({ children, z, ...rest }, at) =>
    node({ ...rest, desc: `n${labels++}`, "drawing-order": z * 10 + at + 1 }, children.map(write));
  const receiver = (view, point) => {
    const topFirst = view.children.toSorted((a, b) => a.drawingOrder - b.drawingOrder).toReversed();
    const inner = topFirst.map((child) => receiver(child, point)).find(Boolean);
    return inner ?? (view.clickable && holds(view.bounds, point) ? view : undefined);
  };
  const property = fc.property(fc.array(tree, { maxLength: 5 }), (children) => {
    const screen = screenWith(children.map(write));
    for (const target of screen.nodes.filter(({ clickable }) => clickable)) {
      const { point } = touchPoint(screen, target);
      if (!point) continue;
      const taker = receiver(screen.nodes[0], point);
      // Its twin, or the control that it wraps, stands for it.
      if (taker !== target) expect(shareIn(target.bounds, taker.bounds)).toBeGreaterThan(0.5);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

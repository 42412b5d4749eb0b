// The shapes in which Compose and Flutter report their lists and modal layers.
import { expect, test } from "bun:test";
import { node, screenWith } from "../../test/support/screens.ts";
import { liesOver } from "./layers/layers.ts";
import { modalScrim } from "./scrim.ts";
import { mainScrollable } from "./scrolling.ts";
import { swipePath } from "./swipe-path.ts";

const words = (text, at) => node({ text, at });
const area = (desc, at, ...children) => node({ desc, clickable: true, at }, children);
const flutter = (...children) => screenWith(node({ class: "android.widget.FrameLayout" }, node({}, children)));
const WHOLE = [0, 0, 1000, 2000];
const CHOICE = words("Teilen", [0, 1400, 1000, 1900]);

test.each([
  ["above a sheet", flutter(node({}, CHOICE), node({}, area("Gitter", [0, 0, 1000, 1300]))), "Gitter"],
  ["beside a drawer", flutter(area("Menü schließen", [800, 0, 1000, 2000])), "Menü schließen"],
  ["around a dialog", flutter(area("Schließen", WHOLE, CHOICE)), "Schließen"],
  ["but not a page that takes taps", flutter(node({}, node({}, area("Anmelden", WHOLE, CHOICE)))), undefined],
  ["nor a card", flutter(area("Angebot", [0, 300, 1000, 900])), undefined],
])("a scrim is known in any language: %s", (_, screen, label) => {
  expect(modalScrim(screen.windows[0])?.contentDescription).toBe(label);
});

test("a swipe with no list to go to begins on a modal sheet, and never on its scrim", () => {
  const screen = flutter(area("Close sheet", [0, 0, 1000, 1300]), CHOICE);
  const starts = [0, 1, 2].map((place) => swipePath(screen, undefined, { direction: "up", share: 0.6, place }).point.y);
  expect(Math.min(...starts)).toBeGreaterThan(1400);
});

test("a sideways scroll goes to the carousel in a lazy column that has rows of two cells", () => {
  const cards = [words("A", [0, 600, 500, 900]), words("B", [500, 600, 1000, 900])];
  const carousel = node({ id: "carousel", scrollable: true, at: [0, 600, 1000, 900] }, cards);
  const cells = [words("Left", [0, 0, 480, 200]), words("Right", [520, 0, 1000, 200])];
  const screen = screenWith(node({ id: "column", scrollable: true }, cells, carousel));
  const ids = ["horizontal", "vertical"].map((axis) => mainScrollable(screen, axis).resourceId);
  expect(ids).toEqual(["carousel", "column"]);
});

test("in a Compose dialog too, what is listed later is drawn on top", () => {
  const root = node({}, words("Under", WHOLE), words("Over", WHOLE));
  const { nodes } = screenWith(node({ id: "android:id/content" }, node({ class: "android.view.ViewGroup" }, root)));
  expect(liesOver(nodes.at(-1), nodes.at(-2))).toBe(true);
});

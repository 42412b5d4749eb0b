import { describe, expect, test } from "bun:test";
import { APP, DISPLAY, hierarchy, node, screenWith } from "../../../test/support/screens.ts";
import { evidenceOf, withEvidence } from "../evidence.ts";
import { layoutOf, screenFromLayout } from "../layout.ts";
import { locate } from "../locate.ts";
import { outlineOf } from "../outline.ts";
import { parseTree } from "../parse-tree.ts";
import { touchPoint } from "../reach.ts";
import { asListed, doubtAboutLayer, isMerelyCovered, screenOf } from "../screen.ts";

const z = (order) => ({ "drawing-order": order });
const text = (words, top, more) => node({ text: words, at: [50, top, 400, top + 100], ...more });
const button = (words, at, more) => node({ text: words, at, clickable: true, ...more });
const SCROLL = { class: "android.widget.ScrollView", scrollable: true };
const RECYCLER = { class: "androidx.recyclerview.widget.RecyclerView" };
const SHEET = [0, 1200, 1000, 2000];

/** Texts at 100, 700, 1300 and 1800. */
const feed = (more) =>
  node(
    { id: "feed", ...SCROLL, ...more },
    text("Top", 100),
    text("Middle", 700),
    text("Low", 1300),
    text("Foot", 1800),
  );

function states(screen, ...texts) {
  return texts.map((text) => {
    const located = locate(screen, { text });
    return located.why ?? (located.node && doubtAboutLayer(located.node) ? "in doubt" : located.status);
  });
}
const feedIn = (screen) => states(screen, "Top", "Middle", "Low", "Foot");
const reach = (screen, locator) => touchPoint(screen, locate(screen, locator).node);
const [SEEN, SHEETED, PAGED, DRAWN] = ["found", "behind a sheet", "behind another page", "behind a drawer"];

describe("a drawer", () => {
  const menu = (at, more) => node({ id: "menu", ...SCROLL, at, ...more }, button("Inbox", [at[0], 400, at[2], 500]));
  const page = node(
    {},
    text("Order placed", 100),
    button("Pay", [50, 900, 400, 1000]),
    button("Help", [800, 0, 1000, 100]),
  );
  const drawerOf = (...children) => screenWith(node({ class: "androidx.drawerlayout.widget.DrawerLayout" }, children));

  test.each([
    ["listed last", [page, menu([0, 0, 700, 2000])]],
    ["listed first", [menu([0, 0, 700, 2000]), page]],
  ])("%s hides what is under it, and its scrim takes the taps beside it", (_, children) => {
    const screen = drawerOf(...children);
    expect(states(screen, "Order placed", "Pay", "Help", "Inbox")).toEqual([DRAWN, DRAWN, SEEN, SEEN]);
    expect(reach(screen, { text: "Help" }).coveredBy).toBe("the scrim of a drawer at [0,0][700,2000]");
    expect(outlineOf(screen).toSorted()).toEqual([
      '{"resourceId":"menu"} scroll',
      '{"text":"Help"} covered',
      '{"text":"Inbox"} click',
    ]);
  });

  test("may open from the right", () => {
    expect(states(drawerOf(page, menu([500, 0, 1000, 2000])), "Pay", "Help")).toEqual([SEEN, DRAWN]);
  });

  test("that only peeks is closed", () => {
    expect(reach(drawerOf(page, menu([0, 0, 30, 2000])), { text: "Help" })).toEqual({ point: { x: 900, y: 50 } });
  });
});

describe("the feed under", () => {
  const options = [text("Sort by", 1320), text("Newest", 1500)];
  const apart = [text("Sort by", 1450), text("Newest", 1600)];
  const scrim = (more) => node({ clickable: true, ...more });
  const compose = (...children) => node({ class: "androidx.compose.ui.platform.ComposeView" }, node({}, children));
  const web = (...children) => node({ class: "android.webkit.WebView" }, children);
  const details = [text("Details", 120), text("Paid", 400)];
  const HALF = [SEEN, SEEN, SHEETED, SHEETED];
  const ALL = Array(4).fill(SEEN);
  const GONE = Array(4).fill(PAGED);

  test.each([
    ["a sheet whose text lies on the feed's", [feed(z(1)), node({ at: SHEET, ...z(2) }, options)], HALF],
    ["the same sheet, drawn first", [feed(z(2)), node({ at: SHEET, ...z(1) }, options)], ALL],
    ["the same sheet, with no order", [feed(), node({ at: SHEET }, options)], HALF],
    ["a sheet in a transparent box", [feed(z(1)), node(z(2), node({ at: SHEET }, options))], HALF],
    ["a sheet over a scrim", [scrim(z(2)), feed(z(1)), node({ at: SHEET, ...z(3) }, apart)], HALF],
    ["a sheet that is named so", [feed(), node({ id: "com.x:id/bottom_sheet", at: SHEET }, apart)], HALF],
    [
      "a sheet that its content half fills",
      [
        feed(z(1)),
        node(z(2), scrim(), node({ at: SHEET }, node({ at: [0, 1220, 1000, 1420] }, text("Sort by", 1240)))),
      ],
      HALF,
    ],
    [
      "a sheet whose box also holds a search bar",
      [feed(z(1)), node(z(2), button("Search", [500, 0, 1000, 100]), node({ at: SHEET, clickable: true }, apart))],
      HALF,
    ],
    [
      "a sheet of plain siblings over a scrim",
      [feed(z(1)), scrim(z(2)), node({ at: SHEET, ...z(3) }), text("Sort by", 1450, z(4)), text("Newest", 1600, z(5))],
      HALF,
    ],
    [
      "a scrolling sheet that begins with a gap",
      [feed(z(1)), node({ ...SCROLL, ...z(2) }, node({ at: [0, 0, 1000, 1200] }), node({ at: SHEET }, options))],
      HALF,
    ],
    ["a web dialog that comes first", [web(node({ class: "android.app.Dialog", at: SHEET }, apart), feed())], HALF],
    ["a page drawn later, listed first", [node(z(2), details), feed(z(1))], GONE],
    ["a clickable page, with no order", [node({ clickable: true }, details), feed()], GONE],
    ["a later Compose page", [compose(feed(), node({}, details))], GONE],
    [
      "a Compose page of plain siblings",
      [compose(feed(), text("Playing", 100), text("Song", 600), text("Singer", 900), text("3:05", 1850))],
      GONE,
    ],
    [
      "a list of suggestions",
      [feed(), node({ ...RECYCLER, at: [0, 250, 1000, 2000] }, text("shoes", 260))],
      [SEEN, SHEETED, SHEETED, SHEETED],
    ],
    ["an empty overlay", [feed(z(1)), node(z(2))], ALL],
    ["a clickable overlay with a tip", [feed(z(1)), node({ clickable: true, ...z(2) }, text("Tip", 1000))], ALL],
    [
      "an overlay whose buttons float over its rows",
      [feed(z(1)), node(z(2), button("Search", [0, 100, 500, 200]), button("Compose", [100, 1800, 600, 1900]))],
      ALL,
    ],
    [
      "a CoordinatorLayout with a floating button",
      [feed(z(1)), node({ class: SCROLL.class, ...z(2) }, node({}, button("Compose", [100, 1300, 600, 1400])))],
      ALL,
    ],
    ["a page, with no sign of the order", [node({}, details), feed()], Array(4).fill("in doubt")],
  ])("%s", (_, children, expected) => {
    expect(feedIn(screenWith(children))).toEqual(expected);
  });

  test("a sheet is only covered, and under a page it has gone", () => {
    expect([DRAWN, SHEETED, PAGED].map(isMerelyCovered)).toEqual([true, true, false]);
  });

  test("a sheet in Flutter, whose texts are descriptions", () => {
    const said = (desc, top) => node({ desc, at: [50, top, 400, top + 100] });
    const screen = screenWith(
      node({}, said("Top", 100), said("Low", 1300)),
      node({ at: SHEET }, said("Sort", 1320), said("New", 1500)),
    );
    expect(["Top", "Low"].map((label) => locate(screen, { label }).why)).toEqual([undefined, SHEETED]);
  });
});

test("with no order, tabs over a sheet and a footer over a web dialog stay in sight", () => {
  const tabs = node({ at: [0, 1800, 1000, 2000] }, text("Home", 1850));
  const panel = (more) => node({ at: SHEET, ...more }, text("Nearby", 1300), text("Hotels", 1850));
  const dialog = node({ class: "android.webkit.WebView" }, panel({ class: "android.app.Dialog" }), tabs);
  for (const children of [[panel({ id: "bottom_sheet" }), tabs], [dialog]]) {
    expect(locate(screenWith(children), { text: "Home" }).status).toBe("found");
  }
});

test("where two layers' controls meet and the order is unknown, either is tapped, with a note", () => {
  const screen = screenWith(
    node({ id: "intro" }, button("Skip", [25, 75, 250, 200])),
    node({ id: "home", at: [0, 50, 1000, 2000] }, node({ id: "address", clickable: true, at: [0, 50, 1000, 225] })),
  );
  expect(reach(screen, { text: "Skip" })).toEqual({
    point: { x: 137, y: 137 },
    doubt: expect.stringContaining("address"),
  });
  expect(reach(screen, { resourceId: "address" })).toEqual({
    point: { x: 500, y: 137 },
    doubt: expect.stringContaining("Skip"),
  });
});

describe("an index with evidence", () => {
  const remove = (top) => node({ desc: "Remove", clickable: true, at: [800, top, 900, top + 100] });
  const screen = screenWith(
    node(z(1), text("Low", 1300), remove(1300)),
    node({ at: SHEET, clickable: true, ...z(2) }, text("Cart", 1220), remove(1500), remove(1700)),
  );
  const topOf = (locator, on = screen) => locate(on, locator).node.bounds.top;
  const stored = (index, version) => {
    const listed = asListed(screen);
    const locator = { contentDescription: "Remove", index };
    return { ...locator, evidence: evidenceOf(listed, locate(listed, locator).node, version) };
  };

  test.each([1, 2])("of version %d counts what a sheet hides, as when it was stored", (version) => {
    expect([topOf(stored(1, version)), topOf(stored(2, version))]).toEqual([1500, 1700]);
    expect(locate(screen, stored(0, version)).why).toBe(SHEETED);
  });

  test("that is taken today counts what shows, also in a saved layout", () => {
    const locator = withEvidence(screen, { contentDescription: "Remove", index: 1 });
    const saved = screenFromLayout(layoutOf(screen), APP, DISPLAY);
    expect([locator.evidence.version, topOf(locator), topOf(locator, saved)]).toEqual([3, 1700, 1700]);
    expect(withEvidence(screen, { text: "Cart", index: 0 }).evidence.version).toBe(2);
  });
});

describe("an old dump that clips the foot of the screen", () => {
  const NOWHERE = [0, 0, 0, 0];
  const tab = (label, left) =>
    node({ clickable: true, at: [left, 1760, left + 500, 1800] }, node({ text: label, at: NOWHERE }));
  const dumpOf = (root, ...children) =>
    screenOf(parseTree(hierarchy(node({ at: [0, 0, 1000, 1800], ...root }, children)), DISPLAY), APP);

  test("keeps a tab's label, which is tapped on its tab", () => {
    expect(reach(dumpOf({}, tab("Home", 0), tab("Cart", 500)), { text: "Cart" })).toEqual({
      point: { x: 750, y: 1780 },
    });
  });

  test("keeps a button with no place, but guesses no tap on it", () => {
    const screen = dumpOf({}, button("Other", [0, 0, 1000, 1800]), button("Save", NOWHERE));
    expect(reach(screen, { text: "Save" }).coveredBy).toContain("gives it no place");
  });

  const lost = (text, more) => node({ text, clickable: true, at: NOWHERE, ...more });
  const bar = (...controls) => dumpOf({}, node({ at: NOWHERE }, controls));

  test.each([
    ["the only control", bar(lost("Save")), { x: 500, y: 1900 }],
    ["a tab", bar(lost("Home", { selected: true }), lost("Save")), { x: 750, y: 1900 }],
    ["one of two buttons", bar(lost("Cancel"), lost("Save")), undefined],
    ["a tab of a bar that may be mirrored", bar(lost("בית", { selected: true }), lost("Save")), undefined],
    ["a row of a list", dumpOf({}, node({ scrollable: true, at: [0, 0, 1000, 1800] }, lost("Save"))), undefined],
  ])("gives the place of %s that is cut off whole, if it can be worked out", (_, screen, point) => {
    expect(reach(screen, { text: "Save" }).point).toEqual(point);
  });

  test("is not taken for a newer one, nor for web content that has scrolled away", () => {
    const web = node({ class: "android.webkit.WebView", at: [0, 0, 1000, 1800] }, node({ text: "Cart", at: NOWHERE }));
    for (const screen of [dumpOf(z(0), tab("Cart", 0)), dumpOf({}, web)]) {
      expect(locate(screen, { text: "Cart" }).why).toBe("off screen");
    }
  });
});

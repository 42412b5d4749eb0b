import { expect, test } from "bun:test";
import * as fc from "fast-check";
import * as v from "valibot";
import { APP, DISPLAY, node, screenWith } from "../../test/support/screens.ts";
import { layoutOf, screenFromLayout } from "./layout.ts";
import { locate } from "./locate.ts";
import { LocatorSchema } from "./locator-schema.ts";
import { outlineEntries, outlineOf } from "./outline.ts";
import { candidateOf, nearMisses, uniqueLocator } from "./suggest.ts";

const row = (name) =>
  node({ id: "row", clickable: true }, node({ text: name }), node({ desc: "Remove", clickable: true }));
const LONG = `These terms apply to every order placed through the shop, ${"and so on, ".repeat(10)}`;

test("the outline names each element without an index", () => {
  const screen = screenWith(
    node({ text: "Register" }),
    node({ clickable: true, enabled: false }, node({ text: "Register" })),
    node({ class: "android.widget.EditText", text: "Email", hint: "Email", focused: true }),
    node({ id: "pin", class: "android.widget.EditText", text: "•••4", password: true }),
    node({ id: "list", scrollable: true }, row("Oslo"), row("Bergen")),
    node({ id: "dark", checked: true, clickable: true }, node({ text: "Dark\u001b mode" })),
    node({ text: LONG }),
  );
  expect(outlineOf(screen)).toEqual([
    '{"text":"Register","clickable":false}',
    '{"text":"Register","clickable":true} disabled',
    '{"label":"Email"} field empty focused',
    '{"resourceId":"pin"} "••••" password',
    '{"resourceId":"list"} scroll',
    '{"resourceId":"row","text":"Oslo"} click',
    '{"contentDescription":"Remove","within":{"resourceId":"row","text":"Oslo"}} click',
    '{"resourceId":"row","text":"Bergen"} click',
    '{"contentDescription":"Remove","within":{"resourceId":"row","text":"Bergen"}} click',
    '{"resourceId":"dark"} "Dark\\u001b mode" click checked',
    '{"text":"These terms apply to every order placed through","match":"startsWith"}',
  ]);
});

test("the outline shows a ListView's rows, long-click targets, glyphs, and a label before a generated id", () => {
  const at = (line) => [0, line * 100, 1000, line * 100 + 100];
  const bullets = node({ class: "android.widget.ListView", at: at(7) }, node({ text: "A bullet", at: at(7) }));
  const screen = screenWith(
    node(
      { class: "android.widget.ListView", clickable: true, at: [0, 0, 1000, 200] },
      node({ text: "Dark theme", at: at(0) }),
      node({ at: at(1) }, node({ text: "Language", at: at(1) })),
    ),
    node({ id: "photo", "long-clickable": true, at: at(2) }),
    node({ text: "\ue5cd", clickable: true, at: at(3) }),
    node({ text: "\u{f0156}", desc: "Close", clickable: true, at: at(4) }),
    node({ id: "box-7944", text: "Blue", clickable: true, at: at(5) }),
    node({ id: "com.x:id/button1", text: "OK", clickable: true, at: at(6) }),
    node({ class: "android.webkit.WebView", at: at(7) }, bullets),
  );
  expect(outlineOf(screen).slice(1)).toEqual([
    '{"text":"Dark theme"} click',
    '{"text":"Language"} click',
    '{"resourceId":"photo"} longClick',
    '{"text":"\\ue5cd"} glyph click',
    '{"contentDescription":"Close"} "\\udb80\\udd56" glyph click',
    '{"text":"Blue"} click',
    '{"resourceId":"button1"} "OK" click',
    '{"text":"A bullet"}',
  ]);
});

test("a password's text is in no layout or candidate", () => {
  const screen = screenWith(node({ clickable: true }, node({ text: "hunter2", password: true })));
  const shown = [layoutOf(screen), outlineOf(screen), screen.nodes.map((each) => candidateOf(screen, each))];
  expect(JSON.stringify(shown)).not.toContain("hunter2");
});

test("near misses come closest first", () => {
  const screen = screenWith(
    node({ text: "Cart" }),
    node({ text: "Checkout now" }),
    node({ id: "go", text: "Check out" }),
  );
  expect(nearMisses(screen, { text: "Checkout" }).map(({ locator }) => locator)).toEqual([
    { resourceId: "go" },
    { text: "Checkout now" },
  ]);
});

test("every suggested locator, pasted in, finds its element and no other", () => {
  const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
  const words = maybe(
    "OK",
    "ok",
    " OK\u00a0",
    "é",
    "e\u0301",
    " ",
    "a.b(",
    LONG,
    `${LONG}!`,
    `${LONG}a b`,
    `${LONG}c d`,
    `${LONG}東京都`,
    `${LONG}東北部`,
    "😀".repeat(99),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.record({
      id: maybe("com.x:id/a", "android:id/a", "a", "b", "x:id/", " "),
      class: maybe("a.View", "b.View", "View", "a.EditText", "a."),
      text: words,
      desc: words,
      hint: maybe("OK", "Name"),
      clickable: fc.boolean(),
      scrollable: maybe(true, false, false),
      password: maybe(true, false, false),
      at: maybe([0, 0, 0, 0], [0, 0, 9, 9], [0, 0, 9, 9]),
      children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie("tree"), { maxLength: 4 })),
    }),
  }));
  const write = ({ children, ...rest }) => node(rest, children.map(write));
  const property = fc.property(fc.array(tree, { maxLength: 5 }), (children) => {
    const live = screenWith(children.map(write));
    for (const screen of [live, screenFromLayout(layoutOf(live), APP, DISPLAY)]) {
      const suggested = screen.nodes.map((each) => ({ node: each, locator: uniqueLocator(screen, each) }));
      for (const { node: wanted, locator } of [...suggested, ...outlineEntries(screen)]) {
        const located = locate(screen, v.parse(LocatorSchema, JSON.parse(JSON.stringify(locator))));
        expect([located.status, located.node?.order], JSON.stringify(locator)).toEqual(["found", wanted.order]);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("long texts that open alike are cut only after they part", () => {
  const screen = screenWith(["東京都の店", "東北部の店"].map((end) => node({ text: LONG + end })));
  expect(outlineEntries(screen).map(({ locator }) => locator.text)).toEqual([`${LONG}東京都`, `${LONG}東北部`]);
});

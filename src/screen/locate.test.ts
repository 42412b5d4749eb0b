import { describe, expect, test } from "bun:test";
import { APP, DISPLAY, KEYBOARD, node, screenFrom, screenWith, window } from "../../test/support/screens.ts";
import { sha256 } from "../platform/hash.ts";
import { evidenceOf, withEvidence } from "./evidence.ts";
import { layoutOf, screenFromLayout } from "./layout.ts";
import { findAll, locate } from "./locate.ts";
import { stateOf } from "./node.ts";
import { layoutKey, structureKey } from "./screen.ts";

const row = (name, top) =>
  node(
    { id: "com.x:id/row", clickable: true, at: [0, top, 1000, top + 100] },
    node({ text: name, at: [0, top, 400, top + 100] }),
    node({
      id: "com.x:id/remove",
      class: "android.widget.Button",
      desc: "Remove",
      clickable: true,
      at: [900, top, 1000, top + 100],
    }),
  );

const shop = screenWith(
  node({ id: "android:id/title", text: "12\u202fkm\nleft", at: [0, 0, 1000, 100] }),
  row("Zoe\u0308", 300),
  row("Oslo", 200),
  node({ class: "android.widget.EditText", text: "Email", hint: "Email", at: [0, 500, 1000, 600] }),
  node(
    { id: "pay", clickable: true, enabled: false, at: [0, 700, 500, 800] },
    node({ text: "Pay", at: [0, 700, 99, 800] }),
  ),
  node({ text: "Pay", at: [0, 650, 500, 690] }),
);

describe("matching", () => {
  test.each([
    [{ text: "12 km left" }, [0]],
    [{ text: "12km left" }, []],
    [{ text: "Zoë" }, [300]],
    [{ resourceId: "title" }, [0]],
    [{ resourceId: "android:id/title" }, [0]],
    [{ resourceId: "com.x:id/title" }, []],
    [{ resourceId: "com.x", match: "contains" }, []],
    [{ resourceId: "title", text: "Other" }, []],
    [{ resourceId: "row", text: "Oslo" }, [200]],
    [{ text: "Email" }, []],
    [{ label: "Email" }, [500]],
    [{ text: "oslo" }, []],
    [{ text: "os", match: "startsWith", ignoreCase: true }, [200]],
    [{ text: "", match: "contains" }, []],
    [{ text: "Osl", match: "regex" }, []],
    [{ text: "\\d+ km.*", match: "regex" }, [0]],
    [{ className: "Button" }, [300, 200]],
    [{ className: "View", has: { text: "Oslo" } }, [200]],
    [{ resourceId: "remove", within: { has: { text: "Oslo" } } }, [200]],
    [{ resourceId: "remove", rightOf: { text: "Oslo" } }, [200]],
    [{ resourceId: "remove", leftOf: { text: "Oslo" } }, []],
    [{ resourceId: "remove", below: { text: "Oslo" } }, [300]],
    [{ resourceId: "remove", above: { text: "Zoë" } }, [200]],
    [{ resourceId: "remove", rightOf: { text: "Oslo" }, compare: "corners" }, [300, 200]],
    [{ text: "Pay", clickable: true }, [700]],
    [{ text: "Pay", enabled: true }, [650]],
    [{ text: "Pay", checked: false }, []],
    [{ resourceId: "row", index: 0 }, [300]],
    [{ resourceId: "row", index: -1 }, [200]],
    [{ resourceId: "row", index: 0, order: "position" }, [200]],
    [{ resourceId: "row", index: 2 }, []],
    [{ label: "Oslo|Remove", match: "regex", pick: "first" }, [300]],
  ])("%j", (locator, tops) => {
    expect(findAll(shop, locator).map(({ bounds }) => bounds.top)).toEqual(tops);
  });

  test("several matches, containers or anchors are ambiguous", () => {
    const locators = [
      { text: "Pay" },
      { text: "Oslo", within: { resourceId: "row" } },
      { label: "Email", above: { text: "Pay" } },
    ];
    expect(locators.map((locator) => locate(shop, locator).status)).toEqual(Array(3).fill("ambiguous"));
  });

  test("a miss says why", () => {
    expect(locate(shop, { text: "Email" }).message).toContain('hint of one: use "label"');
    expect(locate(shop, { resourceId: "row", index: 5 }).message).toBe("index 5 is out of range: 2 elements matched");
    expect(locate(shop, { text: "Oslo", within: { resourceId: "list" } }).message).toContain('its "within"');
  });

  test("a label has the state of its control, but not of a distant ancestor", () => {
    const far = node({}, node({}, node({}, node({ text: "Far" }))));
    const screen = screenWith(node({ clickable: true, checked: true }, node({ text: "Near" }), far));
    const states = ["Near", "Far"].map((text) => stateOf(locate(screen, { text }).node, "checked"));
    expect(states).toEqual([true, undefined]);
  });
});

describe("what is hidden", () => {
  const app = (focused) =>
    window(
      1,
      focused,
      {},
      node({ text: "Half", at: [0, 1150, 500, 1250] }),
      node({ text: "Save", at: [0, 1500, 500, 1600] }),
      node({ text: "Send", at: [0, 1700, 500, 1800], "visible-to-user": false }),
      node({ text: "Imprint", at: [0, 2500, 500, 2600] }),
      node({ text: "Faded", at: [0, 0, 500, 100], "visible-to-user": false }),
    );
  const outcome = (screen, locator) => {
    const located = locate(screen, locator);
    return located.why ?? located.status;
  };

  test.each([
    [{ text: "Half" }, "found"],
    [{ text: "Save" }, "under the keyboard"],
    [{ text: "Send" }, "under the keyboard"],
    [{ text: "Half", above: { text: "Save" } }, "under the keyboard"],
    [{ text: "Imprint" }, "off screen"],
    [{ text: "Faded" }, "not visible"],
    [{ text: "Suggestion" }, "missing"],
  ])("%j is %s", (locator, expected) => {
    expect(outcome(screenFrom(KEYBOARD, app(true)), locator)).toBe(expected);
  });

  test("a dialog hides the screen behind it; a popup without focus does not", () => {
    const box = (focused, owner = APP) => window(1, focused, { package: owner, at: [100, 100, 900, 600] });
    expect(outcome(screenFrom(box(true), app(false)), { text: "Save" })).toBe("behind a dialog");
    expect(outcome(screenFrom(box(false), app(true)), { text: "Save" })).toBe("found");
    expect(screenFrom(box(true, "other"), app(false))).toBeUndefined();
  });
});

describe("evidence", () => {
  test("version 1 hashes the original's JSON; version 2 ignores what backends disagree on", () => {
    const hash = (attributes, version) => {
      const screen = screenFrom(node(attributes));
      return evidenceOf(screen, screen.nodes[0], version).semanticSha256;
    };
    expect(hash({ text: "Row" }, 1)).toBe(sha256('{"text":"Row","enabled":true,"children":[]}'));
    expect(hash({ text: "Row", "long-clickable": true }, 1)).not.toBe(hash({ text: "Row" }, 1));
    expect(hash({ text: "Row", "long-clickable": true }, 2)).toBe(hash({ text: "Row", "hint-showing": true }, 2));
  });

  test("made on a stored layout, it holds on the live screen and notices another row", () => {
    const stored = screenFromLayout(layoutOf(shop), APP, DISPLAY);
    const locator = withEvidence(stored, { resourceId: "remove", within: { resourceId: "row", index: 1 } });
    expect(locate(shop, locator).status).toBe("found");
    expect(locate(screenWith(row("Zoë", 300), row("Bergen", 200)), locator).status).toBe("changed");
  });
});

test("the layout key sees text, place and state; the structure key only nesting", () => {
  const variants = [{}, { text: "b" }, { at: [0, 0, 9, 9] }, { checked: false }, { enabled: false }];
  const screens = variants.map((variant) => screenWith(node({ text: "a", ...variant })));
  expect(new Set(screens.map(layoutKey)).size).toBe(variants.length);
  expect(new Set(screens.map(structureKey)).size).toBe(1);
  expect(structureKey(screenWith(node(), node()))).not.toBe(structureKey(screenWith(node({}, node()))));
});

test("characters that draw nothing make no difference to a text, but do to its stored evidence", () => {
  const screen = screenWith(
    node({ text: "\u200eOffers\u200e" }),
    node({ text: "\u2068Ada\u2069 \u200b Love\u00adlace" }),
    node({ text: "👩\u200d🚀" }),
  );
  const status = (locator) => locate(screen, locator).status;
  expect(
    [{ text: "Offers" }, { text: "\u200fOffers" }, { text: "Off.*s", match: "regex" }, { text: "Ada Lovelace" }].map(
      status,
    ),
  ).toEqual(Array(4).fill("found"));
  expect(status({ text: "👩🚀" })).toBe("missing");
  const described = { text: "\u200eOffers\u200e", enabled: true, children: [] };
  expect(evidenceOf(screen, screen.nodes[1], 2).semanticSha256).toBe(sha256(JSON.stringify(described)));
});

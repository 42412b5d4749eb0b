// Journeys that must fail at the step that is marked `refused`. journeys.ts explains their keys.
import { activity, id } from "../support/journeys.ts";
import { tapOn, typing } from "./script.ts";
import {
  bannerSoon,
  clearCode,
  ELEMENT,
  fillingTheCart,
  findStores,
  PRODUCT,
  pickReceipt,
  removeItem,
  saveDraft,
  searchForNoRows,
  searching,
  syncDraft,
  typeCode,
} from "./shop-steps.ts";
import { click, logs, misses, on, open, press, refused, says, sees, step, to, type } from "./steps.ts";

const neverClicks = (code, locator) => refused(code, step({ action: "click", locator }));
const neverSees = (...expected) => refused(ELEMENT, step({ action: "wait", expect: sees(...expected) }));

/** Opens the draft with a delay that is short enough for a client that keeps its promises to see what follows it. */
const draft = (name, mostMs) => (random) => ({ url: `shop://draft?${name}=${random.between(20, mostMs)}` });

export const FALSE_JOURNEYS = {
  "two-matches": { steps: [open("Register"), neverClicks("LOCATOR_AMBIGUOUS", { text: "Register" })] },
  disabled: { steps: [open("Cart"), neverClicks("ACTION_FAILED", id("checkout"))] },
  "disabled-row": {
    steps: [open("Catalog"), neverClicks("ACTION_FAILED", { text: "Row 2" })],
    // Disabling a ViewGroup leaves its children enabled.
    app({ kind, activity: name }, { activities }) {
      if (kind !== "screen" || name !== activity("Catalog")) return;
      for (const row of activities.shown.screen.views()[1].children) row.disabled = true;
    },
  },
  "focus-moves-on": {
    backend: "system-uiautomator",
    steps: [
      open("Sell"),
      refused(
        "ACTION_FAILED",
        step(
          { action: "inputText", locator: id("price_field"), text: "148.25" },
          tapOn("price_field"),
          typing("price_field", "14.825"),
        ),
      ),
    ],
    // The price is garbled, and the next field asks for the focus.
    app({ kind, field }, { activities: { top } }) {
      if (kind === "text" && field === "price_field") top.focus(top.fields.find((each) => each.id === "card_field"));
    },
  },
  "only-in-the-keyboard": { steps: [open("Note"), type("note_field", "milk"), neverSees({ text: "the" })] },
  "off-screen": { steps: [open("Help", { expect: sees({ text: "Help centre" }) }), neverSees(id("imprint"))] },
  "no-focus": { steps: [open("Note"), refused("ACTION_FAILED", step({ action: "inputText", text: "milk" }))] },
  "never-rests": {
    steps: [open("Player", { expect: sees(id("player_toggle")) }), refused("IDLE_TIMEOUT", step({ action: "wait" }))],
  },
  "true-before-the-tap": {
    launch: PRODUCT,
    steps: [
      step({ action: "wait", activity: on("Detail") }),
      refused(ELEMENT, click("add_to_cart", { expect: says("in_cart", "In cart: 0") })),
    ],
    favours: ["late-redraw"],
  },
  "count-before-the-banner": {
    launch: bannerSoon,
    steps: [findStores, neverSees({ text: "Free.*|Oslo", match: "regex" }, { count: 1 })],
  },
  "absent-at-first": {
    steps: [...searching, refused(ELEMENT, click("search_submit", { expect: misses("result_count") }))],
  },
  "absent-beside-the-field": { steps: [...searching, refused(ELEMENT, searchForNoRows)] },
  "behind-a-dialog": {
    launch: PRODUCT,
    steps: [...fillingTheCart, refused(ELEMENT, click("delete_all", { expect: misses("cart_item") }))],
  },
  "still-behind-a-dialog": {
    launch: PRODUCT,
    steps: [
      ...fillingTheCart,
      click("delete_all", { expect: sees({ text: "Cancel" }) }),
      refused(ELEMENT, press("volumeUp", { expect: misses("cart_item") })),
    ],
  },
  "behind-the-keyboard": {
    steps: [open("Note"), refused(ELEMENT, click("note_field", { expect: misses("save_note") }))],
  },
  "item-comes-back": { launch: draft("returnMs", 900), steps: [refused(ELEMENT, removeItem)], favours: ["stalls"] },
  "draft-is-lost": { launch: draft("failMs", 900), steps: [refused(ELEMENT, syncDraft, "none")], favours: ["stalls"] },
  "request-fails": {
    launch: draft("failMs", 400),
    steps: [
      refused(
        "EXPECT_LOGCAT_FAILED",
        click("draft_sync", { expect: logs("Shop.Net", "fail(ed|ure)", { match: "regex", absent: true }) }),
      ),
    ],
    favours: ["log-lag"],
  },
  "save-is-taken-back": {
    launch: draft("failMs", 250),
    steps: [refused(ELEMENT, saveDraft(), "midway")],
    endsHere: true,
  },
  "save-is-taken-back-late": {
    // On Android a dump waits for a second without a change, so it could never show this "Saved".
    backend: "driver",
    launch: draft("failMs", 900),
    steps: [refused(ELEMENT, saveDraft(), "none")],
    endsHere: true,
  },
  "leaves-after-saving": {
    launch: draft("leaveMs", 200),
    // A slow reader never sees "Saved".
    steps: [refused(["ACTIVITY_AFTER_MISMATCH", ELEMENT], saveDraft({ activity: to("Draft") }), "midway")],
    endsHere: true,
    avoids: ["slow-nav"],
  },
  "crash-after-saving": { launch: draft("crashMs", 900), steps: [refused("APP_CRASHED", saveDraft(), "none")] },
  "code-is-stuck": {
    launch: { url: "shop://draft?stuck=true" },
    steps: [typeCode, refused("ACTION_FAILED", clearCode)],
  },
  "wrong-picker": {
    steps: [
      open("Profile"),
      refused("EXTERNAL_ACTIVITY_MISMATCH", pickReceipt({ externalSteps: undefined, flow: "picker/other" })),
    ],
    files: {
      ".taphound/flows/external/picker/other.json": {
        version: 1,
        kind: "externalFlow",
        name: "picker/other",
        description: "Pick the receipt in an Activity that does not open.",
        escapedPackageName: "com.android.documentsui",
        expectedEscapeActivity: "com.android.documentsui.files.FilesActivity",
        steps: [{ action: "click", locator: id("item_receipt") }],
      },
    },
  },
};

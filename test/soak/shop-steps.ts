// Steps on the shop's screens that both true and false Journeys use.
import { id } from "../support/journeys.ts";
import { focusing, tapOn, typingAndErasing } from "./script.ts";
import { attached, click, misses, on, open, pausing, press, says, sees, step, type } from "./steps.ts";

export const ELEMENT = "EXPECT_ELEMENT_FAILED";
export const PRODUCT = { url: "shop://product/blue-shoes" };

export const add = (count) =>
  click("add_to_cart", { activity: on("Detail"), expect: says("in_cart", `In cart: ${count}`) });
export const fillingTheCart = [add(1), click("view_cart", { expect: sees(id("cart_item")) })];

export const searching = [open("Search"), type("search_field", "shoes")];
/** Nothing here turns true, so the absence must stand for all of its time. */
export const searchForNoRows = pausing(
  "before",
  press("enter", { expect: [misses("result_row", { timeoutMs: 3_000 }), sees(id("search_field"))] }),
);

export const saveDraft = (more = {}) => click("draft_save", { expect: says("draft_status", "Saved"), ...more });
export const syncDraft = click("draft_sync", { expect: says("draft_status", "Draft") });
export const removeItem = click("draft_remove", { expect: misses("draft_item") });
export const typeCode = step(
  { action: "inputText", locator: id("draft_code"), text: "shoes" },
  focusing("draft_code"),
  typingAndErasing("draft_code", "shoes"),
);
export const clearCode = attached(step({ action: "clearText", locator: id("draft_code") }));

/** The banner comes before the screen can have settled. */
export const bannerSoon = (random) => ({ url: `shop://pickup?bannerMs=${random.between(0, 250)}` });
export const findStores = click("pickup_find", { expect: sees({ text: "Oslo" }) });
export const choosePickup = (name, locator = { text: name }) =>
  step({ action: "click", locator, expect: says("pickup_choice", `Store: ${name}`) }, tapOn("pickup_row", name));

/** A Journey that clicks a row as soon as it has loaded. `bannerMs` gives the time after which the row moves. */
export const pickupAtOnce = (name, bannerMs) => ({
  launch: (random) => ({ url: `shop://pickup?bannerMs=${bannerMs(random)}` }),
  steps: [click("pickup_find"), attached(choosePickup(name))],
  goal: { texts: { pickup_choice: `Store: ${name}` } },
});

export const bridge = (trigger, target, fields) =>
  step(
    {
      action: "bridge",
      description: `Click ${target}`,
      triggerLocator: id(trigger),
      returnTimeoutMs: 60_000,
      replayMode: "auto",
      externalSteps: [{ action: "click", locator: id(target) }],
      ...fields,
    },
    tapOn(trigger),
    tapOn(target),
  );
export const pickReceipt = (more) =>
  bridge("pick_file", "item_receipt", { scenario: "pickFile", escapedPackageName: "com.android.documentsui", ...more });

// Journeys that a healthy shop passes. journeys.ts explains their keys.
import { activity, id } from "../support/journeys.ts";
import { gesture, key, screenshot, swipes, tapOn, typing } from "./script.ts";
import {
  add,
  bannerSoon,
  bridge,
  choosePickup,
  clearCode,
  ELEMENT,
  fillingTheCart,
  findStores,
  PRODUCT,
  pickReceipt,
  pickupAtOnce,
  removeItem,
  saveDraft,
  searchForNoRows,
  searching,
  syncDraft,
  typeCode,
} from "./shop-steps.ts";
import {
  attached,
  back,
  click,
  group,
  logs,
  misses,
  on,
  open,
  pausing,
  press,
  says,
  sees,
  step,
  to,
  type,
} from "./steps.ts";

const OSLO = { text: "Oslo" };
const DELETE = { text: "Delete", match: "startsWith" };
const TOKEN = `#team ~/docs 50%s a'b"c $HOME & (d); e\\f`;

const confirm = (expect) => step({ action: "click", locator: id("android:id/button1"), expect }, tapOn("button1"));
const chooseStore = step(
  { action: "click", locator: OSLO, expect: says("store_choice", "Store: Oslo") },
  tapOn("store_row", "Oslo"),
);

const emptyTheCart = (leaving, arriving) => ({
  prompt: true,
  launch: PRODUCT,
  steps: [
    add(1),
    click("view_cart", { activity: leaving }),
    // The screen before has a "Delete" too.
    attached(step({ action: "click", locator: DELETE, activity: arriving }, tapOn("delete_all"))),
    confirm(sees(id("cart_empty"))),
  ],
  goal: { cart: [], activity: activity("Cart") },
  catches: { "ignored-delete": ELEMENT, "broken-link": "ACTIVITY_BEFORE_MISMATCH" },
});

const PICK_A_ROW = {
  steps: [
    open("Catalog"),
    step({ action: "scrollTo", locator: { text: "Row 27" } }, swipes),
    step(
      { action: "click", locator: { text: "Row 27" }, expect: says("product_name", "Row 27") },
      tapOn("catalog_row", "Row 27"),
    ),
  ],
  goal: { texts: { product_name: "Row 27" } },
};

export const TRUE_JOURNEYS = {
  "link-and-force": {
    launch: { url: "shop://delivery" },
    steps: [
      click("delivery_terms", { at: { x: 0.9, y: 0.5 }, expect: says("delivery_status", "Terms") }),
      click("delivery_place", { force: true, expect: says("delivery_status", "Choosing") }),
    ],
    goal: { texts: { delivery_status: "Choosing" } },
    catches: { "dead-gestures": ELEMENT },
  },
  toast: {
    backend: "driver",
    launch: { url: "shop://delivery" },
    steps: [click("delivery_save", { expect: { type: "toast", text: "Saved" } })],
    goal: { texts: { delivery_status: "Saving" } },
    catches: { "wrong-toast": "EXPECT_TOAST_FAILED" },
    // A toast that comes while the driver starts again is lost.
    avoids: ["driver-death", "driver-hang"],
    alone: true,
  },
  buy: {
    steps: [
      ...searching,
      click("search_submit", { expect: logs("ShopSearch", "results loaded query=shoes count=8") }),
      step(
        { action: "click", locator: { text: "Blue shoes" }, activity: to("Detail") },
        tapOn("result_row", "Blue shoes"),
      ),
      add(1),
    ],
    goal: { cart: ["Blue shoes"] },
    catches: {
      "wrong-screen": "ACTIVITY_AFTER_MISMATCH",
      "missing-log": "EXPECT_LOGCAT_FAILED",
      "no-results": "EXPECT_LOGCAT_FAILED",
      "late-crash": "APP_CRASHED",
    },
    favours: ["old-log"],
  },
  "add-one": {
    prompt: true,
    launch: PRODUCT,
    steps: [add(1)],
    goal: { cart: ["Blue shoes"] },
    catches: {
      "dead-button": ELEMENT,
      "wrong-text": ELEMENT,
      "crash-on-add": "APP_CRASHED",
      "late-crash": "APP_CRASHED",
    },
    favours: ["last-moment-crash", "last-moment-death", "restart"],
  },
  "open-search": {
    steps: [open("Search")],
    goal: { activity: activity("Search") },
    catches: { "wrong-screen": "ACTIVITY_AFTER_MISMATCH" },
  },
  "add-and-relaunch": {
    prompt: true,
    launch: PRODUCT,
    steps: [add(1), add(2), step({ action: "relaunch", activity: to("Home"), expect: says("cart_count", "Cart: 2") })],
    goal: { cart: ["Blue shoes", "Blue shoes"], activity: activity("Home") },
    catches: { "forgetful-cart": ELEMENT, "dead-button": ELEMENT },
  },
  "empty-cart-by-before": { ...emptyTheCart(undefined, on("Cart")), favours: ["slow-nav"] },
  "empty-cart-by-after": { ...emptyTheCart(to("Cart"), undefined), favours: ["late-redraw"] },
  "delete-twice": {
    prompt: true,
    launch: PRODUCT,
    steps: [
      add(1),
      click("delete_item"),
      confirm(logs("ShopCart", "deleted item=Blue shoes")),
      // The dialog that has just closed had a "Delete" too.
      step(
        { action: "click", locator: { text: "Delete" }, expect: sees({ text: "Delete item?" }) },
        tapOn("delete_item"),
      ),
      back({ expect: [says("in_cart", "In cart: 0"), sees({ text: "Delete item?" }, { absent: true })] }),
    ],
    goal: { cart: [], dialog: undefined, activity: activity("Detail") },
    catches: { "ignored-delete": "EXPECT_LOGCAT_FAILED" },
    favours: ["late-redraw"],
  },
  "search-by-enter": {
    steps: [...searching, press("enter", { expect: [says("result_count", "8 results"), misses("search_progress")] })],
    goal: { texts: { result_count: "8 results" } },
    catches: { "dead-keys": ELEMENT, "no-results": ELEMENT },
  },
  "search-without-errors": {
    steps: [
      ...searching,
      click("search_submit", { expect: logs("ShopSearch", "failed", { level: "E", absent: true, timeoutMs: 4_000 }) }),
    ],
    goal: { texts: { result_count: "8 results" } },
    catches: { "error-log": "EXPECT_LOGCAT_FAILED" },
    favours: ["log-lag"],
  },
  "search-again": {
    steps: [
      ...searching,
      click("search_submit"),
      // It matches the progress bar too, for as long as that shows.
      attached(
        step(
          { action: "click", locator: { resourceId: ".*search_(submit|progress)", match: "regex" } },
          tapOn("search_submit"),
        ),
      ),
      step({ action: "wait", expect: says("search_submit", "Go") }),
    ],
  },
  "search-in-vain": {
    steps: [open("Search"), type("search_field", "gloves"), searchForNoRows],
    goal: { texts: { result_count: "0 results" } },
  },
  "close-keyboard": {
    steps: [
      open("Search"),
      click("search_field", { expect: sees(id("suggestions")) }),
      attached(back({ activity: to("Search") })),
      back({ activity: to("Home") }),
    ],
    goal: { activity: activity("Home") },
  },
  "sign-in": {
    steps: [
      open("Login"),
      type("email", "ada@example.com"),
      type("password", "s3cret pass"),
      type("token", TOKEN),
      click("sign_in", { expect: says("login_status", "Welcome, ada@example.com") }),
    ],
    goal: { fields: { email: "ada@example.com", password: "s3cret pass", token: TOKEN } },
    catches: { "rejected-login": ELEMENT },
  },
  price: {
    steps: [open("Sell"), type("price_field", "148.25", { garbles: true })],
    goal: { fields: { price_field: "148.25" } },
    catches: { "garbled-price": "ACTION_FAILED" },
  },
  "title-and-card": {
    steps: [
      open("Sell"),
      type("title_field", "bike", { value: "Used bike" }),
      type("card_field", "41111111", { value: "4111 1111" }),
    ],
    goal: { fields: { title_field: "Used bike", card_field: "4111 1111" } },
  },
  note: {
    steps: [
      open("Note"),
      click("note_field"),
      attached(step({ action: "inputText", text: "milk" }, typing("note_field", "milk"))),
      attached(
        step(
          { action: "click", locator: id("save_note"), expect: logs("ShopNote", "saved") },
          key("back"),
          tapOn("save_note"),
        ),
      ),
    ],
    goal: { texts: { note_status: "Saved: milk" } },
  },
  "store-at-once": {
    alone: true,
    steps: [open("Stores"), attached(chooseStore)],
    goal: { texts: { store_choice: "Store: Oslo" } },
    catches: { "drifting-row": "ACTION_FAILED", "vanishing-row": "LOCATOR_NOT_FOUND" },
  },
  "store-under-banner": {
    steps: [open("Stores", { expect: sees(id("store_banner")) }), chooseStore],
    goal: { texts: { store_choice: "Store: Oslo" } },
  },
  "pickup-at-once": pickupAtOnce("Oslo", (random) => random.between(0, 400)),
  "pickup-by-index": {
    launch: bannerSoon,
    steps: [findStores, choosePickup("Oslo", { text: "Free.*|Bergen|Oslo|Tromsø", match: "regex", index: 2 })],
    goal: { texts: { pickup_choice: "Store: Oslo" } },
  },
  "pickup-if-banner": {
    launch: bannerSoon,
    steps: [findStores, group({ locator: id("pickup_banner") }, [choosePickup("Oslo")])],
    goal: { texts: { pickup_choice: "Store: Oslo" } },
  },
  "stores-in-time": {
    // The rows take 650 ms at most, once the Activity is there.
    steps: [open("Stores", { expect: sees(OSLO, { timeoutMs: 1_200 }) })],
    goal: { activity: activity("Stores") },
    favours: ["slow-nav", "stalls"],
  },
  picture: {
    prompt: true,
    steps: [
      open("Register", { expect: sees({ text: "12 km left" }) }),
      step({ action: "screenshot", name: "register" }, screenshot),
      click("register_button", { expect: says("register_status", "Registered") }),
    ],
    goal: { texts: { register_status: "Registered" } },
  },
  catalog: PICK_A_ROW,
  "catalog-that-snaps": {
    ...PICK_A_ROW,
    // The list glides a little after every swipe, however gently the finger lifts, as one that snaps to its rows does.
    app({ kind }, { activities }) {
      if (kind === "swipe") activities.shown.screen.views()[1]?.scroller?.release(1_000);
    },
  },
  imprint: {
    steps: [
      open("Help", { expect: sees({ text: "Help centre" }) }),
      step({ action: "scrollTo", locator: id("imprint") }, swipes),
      click("imprint", { expect: sees({ text: "Example Shop Ltd" }) }),
    ],
    goal: { texts: { company: "Example Shop Ltd" } },
  },
  inbox: {
    prompt: true,
    steps: [
      open("Inbox"),
      click("load_more", { expect: says("inbox_status", "Loaded more") }),
      click("archive", { expect: says("inbox_status", "Archived") }),
      click("mark_read", { expect: says("inbox_status", "All read") }),
    ],
    goal: { texts: { inbox_status: "All read" } },
  },
  player: {
    alone: true,
    steps: [open("Player"), click("player_toggle", { expect: says("player_state", "Paused") })],
    goal: { texts: { player_state: "Paused" } },
  },
  "beside-a-video": {
    alone: true,
    steps: [open("Player"), press("volumeUp"), back({ activity: to("Home") })],
    goal: { activity: activity("Home") },
  },
  offers: {
    prompt: true,
    steps: [open("Offers"), click("claim_offer", { expect: says("offer_status", "Code: SPRING") })],
    goal: { texts: { offer_status: "Code: SPRING" } },
  },
  options: {
    prompt: true,
    alone: true,
    steps: [
      open("Options"),
      click("newsletter", { expect: sees(id("newsletter"), { checked: true }) }),
      click("apply", { expect: logs("ShopOptions", "applied newsletter=true") }),
      step({ action: "rotate", orientation: "landscape", expect: says("orientation", "Landscape") }),
    ],
    goal: { texts: { options_status: "Applied" } },
    catches: { "dead-options": ELEMENT, "ignored-rotation": ELEMENT },
  },
  gestures: {
    steps: [
      open("Gestures"),
      step(
        { action: "longClick", locator: id("long_target"), expect: says("gesture_status", "Long pressed") },
        gesture("longPress", "long_target"),
      ),
      step(
        { action: "drag", locator: id("drag_source"), to: id("drop_zone"), expect: says("gesture_status", "Dropped") },
        gesture("drag", "drag_source"),
      ),
      step(
        { action: "swipe", locator: id("pager"), direction: "left", expect: says("page_title", "Page 2") },
        gesture("swipe", "pager"),
      ),
    ],
    goal: { texts: { gesture_status: "Dropped", page_title: "Page 2" } },
    catches: { "dead-gestures": ELEMENT },
  },
  "double-tap": {
    alone: true,
    steps: [
      open("Gestures"),
      step(
        { action: "doubleClick", locator: id("double_target"), expect: says("gesture_status", "Double tapped") },
        tapOn("double_target"),
        tapOn("double_target"),
      ),
    ],
    goal: { texts: { gesture_status: "Double tapped" } },
  },
  "launch-state": {
    launch: { extras: { user: "Ada" }, permissions: ["ACCESS_FINE_LOCATION"], clearState: true },
    steps: [
      step({ action: "wait", activity: on("Home"), expect: says("greeting", "Hello, Ada") }),
      open("Profile"),
      click("use_location", { expect: says("profile_status", "Location allowed") }),
    ],
    goal: { texts: { profile_status: "Location allowed" } },
    catches: { "ignored-extras": ELEMENT, "ignored-permission": ELEMENT },
  },
  "allow-location": {
    favours: ["vendor-prompt", "one-time-prompt"],
    launch: { permissions: { ACCESS_FINE_LOCATION: "deny" } },
    steps: [
      open("Profile"),
      click("use_location"),
      attached(
        step(
          {
            action: "click",
            locator: { text: "^(Allow|While using the app)$", match: "regex" },
            expect: says("profile_status", "Location allowed"),
          },
          tapOn(/^permission_allow_(foreground_only_)?button$/),
        ),
      ),
    ],
    goal: { permissions: ["android.permission.ACCESS_FINE_LOCATION"] },
  },
  photo: {
    steps: [
      open("Profile"),
      bridge("take_photo", "shutter_button", {
        scenario: "photoCapture",
        escapedPackageName: "com.android.camera2",
        expect: says("profile_status", "Photo attached"),
      }),
    ],
    goal: { texts: { profile_status: "Photo attached" } },
  },
  receipt: {
    steps: [open("Profile"), pickReceipt({ expect: says("profile_status", "Picked receipt.pdf") })],
    goal: { texts: { profile_status: "Picked receipt.pdf" } },
  },
  "edit-a-draft": {
    prompt: true,
    launch: { url: "shop://draft" },
    steps: [pausing("before", syncDraft), removeItem, saveDraft()],
    goal: { texts: { draft_status: "Saved", draft_item: undefined } },
  },
  "clear-a-code": {
    alone: true,
    launch: { url: "shop://draft" },
    steps: [typeCode, clearCode],
    goal: { fields: { draft_code: "" } },
  },
  "cart-item-goes": {
    launch: PRODUCT,
    steps: [...fillingTheCart, click("delete_all"), confirm(misses("cart_item"))],
    goal: { cart: [], dialog: undefined },
    catches: { "ignored-delete": ELEMENT },
  },
  "rating-prompt": {
    faults: ["rating-prompt"],
    steps: [
      group(
        { locator: { text: "Not now" } },
        [step({ action: "click", locator: { text: "Not now" } }, tapOn("button2"))],
        { activity: on("Home") },
      ),
      open("Cart", { expect: sees(id("cart_empty")) }),
    ],
    goal: { activity: activity("Cart") },
  },
};

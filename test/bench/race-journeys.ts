// The Journeys of the race. Beside each step stands `ownMs`: how long the app itself takes to be ready for the next.
// The keyboard's slide and a list's scrolling are left out, since both depend on how a tool types and swipes.
import { SPLASH_MS } from "../../src/virtual/apps/shop.ts";
import { SEARCH_MS } from "../../src/virtual/apps/shop-buying.ts";
import { SIGN_IN_MS } from "../../src/virtual/apps/shop-forms.ts";
import { Timing } from "../../src/virtual/timing.ts";
import { SLIDE_MS } from "../../src/virtual/ui/display.ts";
import { activity, id } from "../support/journeys.ts";

const sees = (locator) => ({ type: "element", locator });
const text = (value) => ({ text: value });
const click = (locator, shown, more = {}) => ({ action: "click", locator, expect: sees(shown), ...more });
const type = (field, value) => ({ action: "inputText", locator: id(field), text: value });
const slides = { ownMs: SLIDE_MS };
const to = (screen) => ({ ...slides, screen });

/** Gives each step its Activities, and adds up the app's own time from a cold launch. */
function journey(name, script) {
  let screen = "Home";
  let ownMs = new Timing("emulator", undefined).latency("coldLaunch") + SPLASH_MS;
  const home = { action: "wait", expect: sees(id("home_title")), ...slides };
  const steps = [home, ...script].map(({ ownMs: stepMs = 0, screen: next = screen, ...step }) => {
    const activities = { before: activity(screen), after: activity(next) };
    screen = next;
    ownMs += stepMs;
    return { ...step, activity: activities };
  });
  return { name, steps, ownMs };
}

export const TOUR = journey("tour", [
  click(id("open_search"), id("search_field"), to("Search")),
  click(id("search_field"), id("suggestions")),
  { action: "inputText", text: "shoes", expect: sees(text("shoes")) },
  click(id("search_submit"), id("result_count"), {
    expect: [sees(id("result_count")), { type: "logcat", tag: "ShopSearch", pattern: "results loaded query=shoes" }],
    ownMs: SEARCH_MS,
  }),
  click(text("Blue shoes"), id("add_to_cart"), to("Detail")),
  click(id("add_to_cart"), text("In cart: 1")),
  click(text("Delete"), text("Delete item?"), slides),
  click(text("Cancel"), { contentDescription: "Product photo" }, slides),
  { action: "back", expect: sees(text("8 results")), ...to("Search") },
]);

const FORM = journey("form", [
  click(id("open_login"), id("email"), to("Login")),
  type("email", "ada@example.com"),
  type("password", "correct horse"),
  type("token", "t-4711"),
  click(id("sign_in"), text("Welcome, ada@example.com"), { ownMs: SIGN_IN_MS }),
]);

const LIST = journey("list", [
  click(id("open_catalog"), id("catalog_list"), to("Catalog")),
  // Both tools are told to swipe as far as they can.
  { action: "scrollTo", locator: text("Row 40"), distancePercent: 0.8, durationMs: 100, expect: sees(text("Row 40")) },
  click(text("Row 40"), id("add_to_cart"), to("Detail")),
]);

const DIALOGS = journey("dialogs", [
  click(id("open_cart"), id("cart_empty"), to("Cart")),
  click(id("delete_all"), text("Delete all items?"), slides),
  click(text("Cancel"), id("cart_title"), slides),
  click(id("delete_all"), text("Delete all items?"), slides),
  click(text("Delete"), id("cart_title"), slides),
]);

const ORDER = journey("order", [
  click(id("open_catalog"), id("catalog_list"), to("Catalog")),
  click(text("Row 3"), id("add_to_cart"), to("Detail")),
  click(id("add_to_cart"), text("In cart: 1")),
  click(id("view_cart"), id("cart_title"), to("Cart")),
  click(id("checkout"), text("Order placed")),
]);

const backHome = { action: "back", expect: sees(id("home_title")), ...to("Home") };

/** Home has 300 more elements. */
const CROWDED = {
  ...journey("crowded", [
    click(id("open_register"), id("register_button"), to("Register")),
    click(id("register_button"), text("Registered")),
    backHome,
    click(id("open_options"), id("newsletter"), to("Options")),
    backHome,
    click(id("open_cart"), id("cart_title"), to("Cart")),
    backHome,
  ]),
  filler: { nodes: 300 },
};

export const RACE_JOURNEYS = [TOUR, FORM, LIST, DIALOGS, ORDER, CROWDED];

export const expectations = (step, kind) => [step.expect ?? []].flat().filter(({ type }) => type === kind);

/** Each locator here has one field, and the trace names a view by that field's value. */
export const labelOf = (locator) => Object.values(locator)[0];

// Journeys on awkward lists, pagers and layers. journeys.ts explains their keys.
import { id } from "../support/journeys.ts";
import { gesture, swipes, tapOn } from "./script.ts";
import { ELEMENT } from "./shop-steps.ts";
import { attached, click, misses, on, open, refused, says, sees, step } from "./steps.ts";

const scrollTo = (text, more = {}) => step({ action: "scrollTo", locator: { text }, ...more }, swipes);
const clickText = (text, target, expect) => step({ action: "click", locator: { text }, expect }, tapOn(target, text));

const openPost = (number, query) => ({
  launch: (random) => ({ url: `shop://feed?${query(random)}` }),
  steps: [
    scrollTo(`Post ${number}`, { activity: on("Feed") }),
    attached(clickText(`Post ${number}`, "feed_row", says("feed_status", `Opened Post ${number}`))),
  ],
  goal: { texts: { feed_status: `Opened Post ${number}` } },
});
const toolkit = (random) => `toolkit=${random.pick(["views", "compose", "react-native", "web"])}`;

const ORDERS = { url: "shop://orders" };
const openDrawer = click("orders_menu", { expect: sees({ text: "Folder 1" }) });
const ADDRESS = (random) => ({ url: `shop://address?toolkit=${random.pick(["react-native", "flutter"])}` });

export const TRUE_SCROLL_JOURNEYS = {
  "list-under-a-bar": openPost(16, (random) => `bar=${random.between(450, 1_300)}&${toolkit(random)}`),
  "list-that-loads": openPost(24, (random) => `loadMs=${random.between(1, 6_000)}&${toolkit(random)}`),
  "late-list": openPost(20, (random) => `lateMs=${random.between(300, 800)}`),
  pager: {
    favours: ["unseen-slide"],
    steps: [
      open("Gestures", { expect: sees(id("pager")) }),
      step(
        {
          action: "drag",
          locator: id("drag_card"),
          to: id("drop_zone"),
          expect: says("gesture_status", "Card dropped"),
        },
        gesture("drag", "drag_card"),
      ),
      scrollTo("Page 3", { direction: "left" }),
    ],
    goal: { texts: { gesture_status: "Card dropped", page_title: "Page 3" } },
  },
  "foot-tabs": {
    favours: ["cutout"],
    launch: (random) => ({ url: `shop://tabs?height=${random.pick([120, 147])}` }),
    steps: [clickText("Basket", "foot_tab", says("tabs_status", "Chose Basket"))],
    goal: { texts: { tabs_status: "Chose Basket" } },
  },
  "folder-in-a-drawer": {
    launch: ORDERS,
    steps: [
      openDrawer,
      scrollTo("Folder 16"),
      attached(clickText("Folder 16", "drawer_row", says("orders_status", "Showing Folder 16"))),
    ],
    goal: { texts: { orders_status: "Showing Folder 16" } },
  },
  "order-under-a-bar": {
    launch: ORDERS,
    steps: [
      click("orders_sort", { expect: sees({ text: "Sort by" }) }),
      clickText("Oldest", "sort_row", says("orders_status", "Sorted by Oldest")),
      scrollTo("Order 14"),
      attached(clickText("Order 14", "order_row", says("order_title", "Details of order 14"))),
    ],
    goal: { texts: { order_title: "Details of order 14" } },
  },
  "address-goes": {
    launch: ADDRESS,
    steps: [click("address_remove"), click("address_confirm", { expect: misses("address_item") })],
    goal: { texts: { address_item: undefined } },
  },
};

export const FALSE_SCROLL_JOURNEYS = {
  "no-such-post": {
    launch: { url: "shop://feed" },
    steps: [refused("SCROLL_TARGET_NOT_FOUND", scrollTo("Post 0", { direction: "down", activity: on("Feed") }))],
  },
  "absent-under-a-drawer": {
    launch: ORDERS,
    steps: [refused(ELEMENT, click("orders_menu", { expect: sees({ text: "Order placed" }, { absent: true }) }))],
  },
  "click-under-a-scrim": {
    launch: ORDERS,
    steps: [openDrawer, refused("ACTION_FAILED", step({ action: "click", locator: id("orders_tips") }))],
  },
  "absent-under-a-full-size-dialog": {
    launch: ADDRESS,
    steps: [refused(ELEMENT, click("address_remove", { expect: misses("address_item") }))],
  },
};

// Journeys that type, and act while the keyboard comes or goes. journeys.ts explains their keys.
import { activity, id } from "../support/journeys.ts";
import { focusing, key, tapOn, typing } from "./script.ts";
import { attached, click, press, says, step, type } from "./steps.ts";

const CONTACT = { url: "shop://contact" };
const SENT = says("contact_status", "Sent");
const SLOW = ["slow-keyboard"];

const typeName = type("native_name", "Ada");

/** Enter only hides the keyboard, and the field keeps the focus. */
const enter = attached(press("enter"));

export const TRUE_TYPING_JOURNEYS = {
  "code-boxes": {
    launch: (random) => ({ url: `shop://code?handOnMs=${random.pick([0, random.between(1, 60)])}` }),
    steps: [
      step(
        { action: "inputText", locator: id("box_1"), text: "4827", expect: says("code_status", "Code: 4827") },
        focusing("box_1"),
        ...[..."4827"].map((digit, at) => typing(`box_${at + 1}`, digit)),
      ),
    ],
    goal: { texts: { code_status: "Code: 4827" } },
  },
  toolkits: {
    launch: CONTACT,
    steps: [type("compose_phone", "5550100"), type("flutter_city", "City"), type("flutter_pin", "9731")],
    goal: { fields: { compose_phone: "5550100", flutter_city: "City", flutter_pin: "9731" } },
  },
  "mixed-text": {
    launch: CONTACT,
    // A dump has no way to set a text, and `auto` may fall back to it.
    backend: "resident",
    alone: true,
    steps: [type("native_name", "Zoë 東京 42")],
    goal: { fields: { native_name: "Zoë 東京 42" } },
  },
  "send-under-rising-keyboard": {
    launch: CONTACT,
    favours: SLOW,
    steps: [
      typeName,
      attached(
        step({ action: "click", locator: id("contact_send"), expect: SENT }, key("back"), tapOn("contact_send")),
      ),
    ],
    goal: { texts: { contact_status: "Sent" }, fields: { native_name: "Ada" } },
  },
  "hide-rising-keyboard": {
    launch: CONTACT,
    favours: SLOW,
    steps: [typeName, attached(step({ action: "hideKeyboard" }, key("back")))],
    goal: { activity: activity("Contact"), keyboardShown: false },
  },
  "hide-leaving-keyboard": {
    launch: CONTACT,
    favours: SLOW,
    steps: [
      typeName,
      enter,
      attached(step({ action: "hideKeyboard" })),
      attached(click("contact_send", { expect: SENT })),
    ],
    goal: { activity: activity("Contact"), texts: { contact_status: "Sent" } },
  },
  "send-under-leaving-keyboard": {
    launch: CONTACT,
    favours: ["stylus-tutorial"],
    steps: [typeName, enter, attached(click("contact_send", { expect: SENT }))],
    goal: { activity: activity("Contact"), texts: { contact_status: "Sent" } },
  },
};

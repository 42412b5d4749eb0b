import { glideOf } from "../../src/virtual/ui/scroller.ts";

/** Facts of the one View with this id or text, as `java/rig/Truth.java` names them. */
function view(truth, name) {
  const found = truth.views.filter(({ id, text }) => id === name || text === name);
  if (found.length > 1) throw new Error(`${found.length} Views are called ${name}`);
  return found[0];
}

const fact = (name, key) => (truth) => view(truth, name)?.[key];
const shows = (name) => (truth) => view(truth, name)?.onScreen ?? false;
const ticked = ({ views }) => views.filter(({ checked, text }) => checked && text).map(({ text }) => text);
const toasts = (truth) => truth.toasts;
const both =
  (...readers) =>
  (truth) =>
    readers.map((read) => read(truth));
const at = (text) => ({ locator: { text } });
const atId = (resourceId) => ({ locator: { resourceId } });
const hasScrolled = (name) => (truth) => view(truth, name).firstRow > 0;
const activity = (truth) => truth.activity;

/** Whether a swipe over half of the display's 2,400 pixels, in 300 ms, has gone as far as on the virtual device, within 5%. */
function glidesAsModelled({ views }) {
  // This display has 480 dpi, and the virtual device's 420.
  const [drag, slop, scale] = [1200, 24, 480 / 420];
  const modelled = drag - slop + scale * glideOf(drag / 0.3 / scale).distance;
  return Math.abs(views.find(({ type }) => type === "ScrollView").scrollY / modelled - 1) < 0.05;
}

const NO_ACTION = { action: "wait", locator: undefined, key: undefined };

/**
 * For each file in journeys/: what to read from the Views, and what that must be after the Journey has passed.
 * Its twin has the same expectations, but one step (by default the last) does something else. The twin must fail at the
 * last step, with `code`, and leave the Views as its own `leaves` says.
 */
export const CASES = {
  menu: { read: shows("1. Photos"), leaves: true, twin: { change: at("Focus"), leaves: false } },
  back: {
    read: activity,
    leaves: ".ApiDemos",
    twin: { change: { ...NO_ACTION, activity: undefined }, leaves: ".text.LogTextBox1" },
  },
  "list-scroll": {
    read: shows("Baladi"),
    leaves: true,
    twin: { change: { maxSwipes: 1, distancePercent: 0.2 }, code: "SCROLL_TARGET_NOT_FOUND", leaves: false },
  },
  "list-fling": { read: hasScrolled("list"), leaves: true, twin: { change: { direction: "down" }, leaves: false } },
  "glide-distance": {
    read: glidesAsModelled,
    leaves: true,
    twin: { step: 0, change: { to: { x: 0.5, y: 0.6 } }, leaves: false },
  },
  "glide-tap": { read: shows("Baseline"), leaves: true, twin: { change: at("Lists"), leaves: false } },
  "stretch-tap": {
    read: activity,
    leaves: ".view.Visibility1",
    twin: { change: at("TextSwitcher"), leaves: ".view.TextSwitcher1" },
  },
  "last-row": {
    read: activity,
    leaves: ".view.Visibility1",
    twin: { change: at("TextSwitcher"), leaves: ".view.TextSwitcher1" },
  },
  "list-choices": {
    read: ticked,
    leaves: ["Comedy", "Drama"],
    twin: { change: at("Foreign"), leaves: ["Comedy", "Foreign"] },
  },
  "list-long-press": {
    read: both(ticked, shows("One item selected")),
    leaves: [["Acorn"], true],
    twin: { change: { action: "click" }, leaves: [[], false] },
  },
  "list-expand": { read: fact("list", "rows"), leaves: 6, twin: { change: at("Dog Names"), leaves: 8 } },
  "list-context-menu": {
    read: toasts,
    leaves: ["Dog Names: Group 1 clicked"],
    twin: { step: 0, change: at("Cat Names"), code: "EXPECT_TOAST_FAILED", leaves: ["Cat Names: Group 2 clicked"] },
  },
  "two-lists": {
    read: both(hasScrolled("list1"), hasScrolled("list2")),
    leaves: [false, true],
    twin: {
      change: { container: { resourceId: "list1" }, maxSwipes: 1 },
      code: "SCROLL_TARGET_NOT_FOUND",
      leaves: [true, false],
    },
  },
  "grid-select": { read: fact("myGrid", "checkedRows"), leaves: 1, twin: { change: { action: "click" }, leaves: 0 } },
  gallery: {
    read: fact("gallery", "selectedRow"),
    leaves: 1,
    twin: {
      change: { locator: { className: "ImageView", within: { resourceId: "gallery" }, index: 0 } },
      code: "EXPECT_TOAST_FAILED",
      leaves: 0,
    },
  },
  "scroll-view": {
    read: shows("Button 15"),
    leaves: true,
    twin: { change: { direction: "down", maxSwipes: 1 }, code: "SCROLL_TARGET_NOT_FOUND", leaves: false },
  },
  tabs: { read: fact("tabhost", "tab"), leaves: 2, twin: { change: at("TAB2"), leaves: 1 } },
  "tabs-sideways": { read: fact("tabhost", "tab"), leaves: 7, twin: { change: at("TAB 7"), leaves: 6 } },
  text: {
    read: fact("edit", "text"),
    leaves: 'Hello, "Ada" & <Bob> 100%!',
    twin: { change: { text: "Hello" }, leaves: "Hello" },
  },
  "text-unicode": {
    read: fact("edit", "text"),
    leaves: "Grüße 测试 👟 ok",
    twin: { change: { text: "Grüße 测试 👞 ok" }, leaves: "Grüße 测试 👞 ok" },
  },
  "text-password": {
    read: fact("edit1", "text"),
    leaves: "s3cret Word",
    twin: { change: { text: "s3cret word" }, leaves: "s3cret word" },
  },
  // A field of one line keeps the line feed, and reports a space.
  "text-append": {
    read: (truth) => view(truth, "edit").text.split("\n"),
    leaves: ["A first sentence that runs well past the middle of its field", "and more"],
    twin: { step: 0, change: { text: "Short" }, leaves: ["Short", "and more"] },
  },
  "popup-scroll": {
    read: fact("edit", "text"),
    leaves: "Mayotte",
    twin: { change: at("Mauritius"), leaves: "Mauritius" },
  },
  "switch-slide": {
    read: fact("monitored_switch", "checked"),
    leaves: true,
    twin: { change: { direction: "left" }, leaves: false },
  },
  // A field that holds the words of its hint is not empty.
  "text-clear": { read: fact("edit", "text"), leaves: "", twin: { change: { count: 8 }, leaves: "hint text" } },
  "text-enter": {
    read: both(fact("list", "rows"), fact("userText", "text")),
    leaves: [1, ""],
    twin: { change: { key: "space" }, leaves: [0, "first line "] },
  },
  search: { read: fact("list_view", "rows"), leaves: 1, twin: { change: { text: "Zan" }, leaves: 2 } },
  autocomplete: {
    read: both(fact("edit", "text"), (truth) => truth.windows),
    leaves: ["Germany", 1],
    twin: { change: NO_ACTION, leaves: ["Ger", 2] },
  },
  spinner: { read: fact("spinner2", "selectedRow"), leaves: 5, twin: { change: at("Mars"), leaves: 3 } },
  "number-picker": {
    read: ({ views }) => views.find(({ type }) => type === "NumberPicker").value,
    leaves: 1,
    // The picker has five values, and wraps round.
    twin: { change: at("การทดสอบ"), leaves: 4 },
  },
  "time-picker": {
    read: (truth) => view(truth, "dateDisplay").text.slice(-5),
    leaves: "09:45",
    twin: { step: 3, change: at("PM"), leaves: "21:45" },
  },
  "seek-bar": {
    read: fact("seek", "progress"),
    leaves: 100,
    twin: { change: { at: { x: 0.01, y: 0.5 } }, leaves: 0 },
  },
  "rating-bar": {
    read: fact("ratingbar2", "progress"),
    leaves: 8,
    twin: { change: { at: { x: 0.35, y: 0.5 } }, leaves: 4 },
  },
  "dialog-list": {
    read: fact("message", "text"),
    leaves: "You selected: 1 , Command two",
    twin: { change: at("Command three"), leaves: "You selected: 2 , Command three" },
  },
  "dialog-cancel": { read: shows("alertTitle"), leaves: false, twin: { change: NO_ACTION, leaves: true } },
  "dialog-fields": {
    read: both(fact("username_edit", "text"), fact("password_edit", "text")),
    leaves: ["ada", "hunter2"],
    twin: { change: atId("password_edit"), leaves: ["", "hunter2ada"] },
  },
  "popup-menu": {
    read: toasts,
    leaves: ["Clicked popup menu item Search"],
    twin: { change: at("Add"), code: "EXPECT_TOAST_FAILED", leaves: ["Clicked popup menu item Add"] },
  },
  switch: {
    read: ticked,
    leaves: ["Default is on", "Monitored switch"],
    twin: { change: at("Standard switch"), leaves: ["Standard switch", "Default is on"] },
  },
  preference: {
    read: fact("checkbox", "checked"),
    leaves: true,
    twin: { change: { action: "doubleClick" }, leaves: false },
  },
  hide: { read: shows("victim"), leaves: false, twin: { change: atId("vis"), leaves: true } },
  "double-tap": {
    read: both(shows("1"), shows("2")),
    leaves: [false, true],
    twin: { change: { action: "click" }, leaves: [true, false] },
  },
};

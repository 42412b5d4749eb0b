import { expect, test } from "bun:test";
import { activityToStart } from "./launcher-entry.ts";

const entry = (activity, target) => ({ packageName: "a.b", activity, target });
const MAIN = entry("a.b.Main");
const LEAKS = entry("leakcanary.internal.activity.LeakLauncherActivity", "leakcanary.internal.activity.LeakActivity");
const [RED, BLUE] = [entry("a.b.Red", "a.b.Main"), entry("a.b.Blue", "a.b.Main")];

test.each([
  ["the only entry", [MAIN], undefined, "a.b.Main", true],
  ["the app's entry beside a debug library's", [LEAKS, MAIN], undefined, "a.b.Main", true],
  ["the first of two icons for one Activity", [RED, BLUE], undefined, "a.b.Red", true],
  ["a named entry", [RED, BLUE], "a.b.Blue", "a.b.Blue", true],
  ["a named entry that also has an alias", [RED, MAIN], "a.b.Main", "a.b.Main", true],
  ["the alias of a named target", [RED], "a.b.Main", "a.b.Red", true],
  ["a debug library's entry, when it is named", [LEAKS, MAIN], LEAKS.activity, LEAKS.activity, true],
  ["a named Activity with no icon", [MAIN], "a.b.Inner", "a.b.Inner", false],
])("starts %s", (_, entries, named, activity, launcher) => {
  expect(activityToStart("a.b", entries, named)).toEqual({ activity, launcher });
});

test.each([
  [[], "on this device."],
  [[LEAKS], "on this device."],
  [[MAIN, LEAKS, entry("a.b.Admin")], "it has a.b.Main and a.b.Admin."],
])("never guesses among %j", (entries, message) => {
  expect(() => activityToStart("a.b", entries, undefined)).toThrow(message);
});

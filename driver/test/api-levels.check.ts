import { expect, test } from "bun:test";
import { join } from "node:path";
import { classPath, java, tool } from "../tools.ts";
import { BUILT, compiled } from "./built.ts";

const LEVELS = Array.from({ length: 11 }, (_, at) => 26 + at);

const libraries = ["asm.jar", "asm-tree.jar", "animal-sniffer.jar"].map(tool);
const checker = compiled("api-check", [join(import.meta.dirname, "ApiCheck.java")], libraries);

function usesOf(classes: string) {
  const output = java("-cp", classPath(checker, ...libraries), "ApiCheck", classes, tool(""), ...LEVELS.map(String));
  return [...output.matchAll(/^(\d+) (ok|missing) (.*)/gm)].map(([, level, verdict, what]) => ({
    level: Number(level),
    exists: verdict === "ok",
    what,
  }));
}

/** The first and the last level of each use, such as "26-32". */
function levelsOf(uses) {
  const groups = Object.entries(Object.groupBy(uses, ({ what }) => what.replace(/^[\w/]*\/|(?<=\)).*|#.*/g, "")));
  return Object.fromEntries(groups.map(([what, each]) => [what, `${each[0].level}-${each.at(-1).level}`]));
}

const uses = usesOf(BUILT.classes);

test.each(LEVELS)("API %d has every class, method and field that the driver uses there", (level) => {
  const here = uses.filter((use) => use.level === level);
  expect(here.filter(({ exists }) => !exists).map(({ what }) => what)).toEqual([]);
  expect(here.length).toBeGreaterThan(250);
});

test("the check follows each level's own branches", () => {
  expect(levelsOf(uses)).toMatchObject({
    "UiAutomation.connect(I)": "26-36",
    "AccessibilityInteractionClient.clearCache()": "26-32",
    "AccessibilityInteractionClient.clearCache(I)": "33-33",
    "UiAutomation.clearCache()": "34-36",
    "InputManager.getInstance()": "26-33",
    "InputManagerGlobal.getInstance()": "34-36",
    "IActivityManager.getTasks(II)": "26-27",
    "IActivityManager.getTasks(I)": "28-36",
    "UiAutomation.syncInputTransactions()": "29-36",
  });
});

test("the check finds each kind of mistake, on just the levels where it would fail", () => {
  const mistakes = compiled("mistakes", [join(import.meta.dirname, "Mistakes.java")], [tool("android-36.jar")]);
  expect(levelsOf(usesOf(mistakes).filter(({ exists }) => !exists))).toEqual({
    "UiAutomation.syncInputTransactions()": "26-28",
    InputManagerGlobal: "33-33",
    "InputManagerGlobal.getInstance()": "33-33",
    "AccessibilityInteractionClient.clearCache(I)": "26-32",
    "ActivityManager$RunningTaskInfo.topActivityInfo": "26-29",
    "String.isBlank()": "26-36",
    "a way to check reflection": "26-36",
  });
});

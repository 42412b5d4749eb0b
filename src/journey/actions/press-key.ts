import * as v from "valibot";
import { defineAction } from "./definition.ts";

/** Android's key codes, by the names that `pressKey` takes. */
export const KEY_CODES = {
  enter: 66,
  back: 4,
  home: 3,
  tab: 61,
  space: 62,
  backspace: 67,
  delete: 112,
  escape: 111,
  search: 84,
  menu: 82,
  up: 19,
  down: 20,
  left: 21,
  right: 22,
  center: 23,
  moveHome: 122,
  moveEnd: 123,
  pageUp: 92,
  pageDown: 93,
  volumeUp: 24,
  volumeDown: 25,
  playPause: 85,
  mediaStop: 86,
  mediaNext: 87,
  mediaPrevious: 88,
  rewind: 89,
  fastForward: 90,
} as const;

export type KeyName = keyof typeof KEY_CODES;

const KEY_NAMES = Object.keys(KEY_CODES) as KeyName[];

export const pressKey = defineAction({
  summary: "press Enter or another key",
  entries: { key: v.picklist(KEY_NAMES) },
  describe: ({ key }) => key,
  policy: "allow",
  countsAs: ({ key }) => (key === "enter" || key === "center" ? ["pressEnter"] : []),
  alsoCountsAs: ({ key }) => (key === "back" ? "back" : undefined),
  mayPress({ key }, screen) {
    const clicksFocus = key === "enter" || key === "center" || key === "space";
    return clicksFocus && screen ? screen.nodes.filter((node) => node.focused && !node.editable) : [];
  },
  leavesApp: ({ key }) => key === "home",
  ask: async (questions) => ({ key: await questions.select("Which key?", KEY_NAMES) }),
});

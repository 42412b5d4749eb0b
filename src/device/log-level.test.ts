import { expect, test } from "bun:test";
import { droppedByLevel } from "./log-level.ts";

test.each([
  [{}, "V", undefined],
  [{ "persist.log.tag": "" }, "V", undefined],
  [{ "persist.log.tag": "Settings,I" }, "E", "Logging is off on the device (persist.log.tag is Settings,I)."],
  [{ "log.tag": "I" }, "I", undefined],
  [{ "log.tag": "I" }, "D", "The device logs nothing below level I (log.tag is I)."],
  [{ "log.tag": "V", "persist.log.tag": "S" }, "D", undefined],
  [{ "log.tag": "E", "log.tag.Shop": "verbose" }, "D", undefined],
  [{ "persist.log.tag.Shop": "W" }, undefined, "The device logs nothing below level W (persist.log.tag.Shop is W)."],
  [{ "log.tag.Other": "S" }, "I", undefined],
  [{ "log.tag": "ASSERT" }, "F", undefined],
])("with %j, a line of Shop at level %p", (properties, level, message) => {
  expect(droppedByLevel(new Map(Object.entries(properties)), level, "Shop")?.message).toBe(message);
});

import * as v from "valibot";
import { quote } from "../../platform/text.ts";
import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { isSame, mayGo, mayShrink, mustStay } from "../audit/finding.ts";
import { defineExpectation } from "./definition.ts";

/** It is a path under the baselines' folder, so it has only what every file system takes. */
export const BASELINE_NAME = /^\w[\w.-]{0,99}(\/\w[\w.-]{0,99}){0,4}$/;

const SHARE = "must be a share of the pixels, from 0 to below 1, such as 0.01 for 1%";

export const screenshot = defineExpectation({
  entries: {
    name: v.pipe(
      v.string(),
      v.regex(BASELINE_NAME, 'must be letters, digits, "_", "-" and ".", with "/" for a folder'),
    ),
    /** The one element to compare, in place of the whole screen. */
    locator: v.optional(LocatorSchema),
    ignore: v.optional(v.array(LocatorSchema)),
    tolerance: v.optional(v.pipe(v.number(), v.minValue(0, SHARE), v.ltValue(1, SHARE))),
  },
  failureCode: "EXPECT_SCREENSHOT_FAILED",
  describe: ({ name, locator }) => `${locator ? describeLocator(locator) : "the screen"} looking like ${quote(name)}`,
  locators: { locator: "expectation", ignore: "ignored" },
  texts: { name: "name" },
  audit: (path, was, now) => [
    ...mustStay(`${path}.name`, was.name, now.name),
    ...mustStay(`${path}.locator`, was.locator, now.locator),
    ...(now.ignore ?? [])
      .filter((locator) => !was.ignore?.some((old) => isSame(old, locator)))
      .flatMap((locator) => mayGo(`${path}.ignore`, undefined, locator)),
    ...mayShrink(`${path}.tolerance`, was.tolerance ?? 0, now.tolerance ?? 0),
  ],
});

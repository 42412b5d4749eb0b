import { activity } from "./activity.ts";
import { element } from "./element.ts";
import { logcat } from "./logcat.ts";
import { screenshot } from "./screenshot.ts";
import { toast } from "./toast.ts";

/** The types of expectation. A new one is a row here, and one in replay/expectations/index.ts. */
export const EXPECTATION_DEFINITIONS = {
  activity,
  element,
  logcat,
  toast,
  screenshot,
};

import { isActivity } from "../../device/parse/activities.ts";
import type { ExpectationRunner } from "./runner.ts";

export const activity: ExpectationRunner<"activity"> = ({ value }) => ({
  problem: ({ latest: { foreground } }) =>
    isActivity(foreground, value) ? undefined : { seen: `${foreground.activity} is in front` },
});

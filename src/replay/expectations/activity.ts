import { isActivity } from "../../device/parse/activities.ts";
import type { ExpectationRunner } from "./runner.ts";

export const activity: ExpectationRunner<"activity"> = ({ value, packageName }) => ({
  problem({ latest: { foreground } }) {
    if (packageName && foreground.packageName !== packageName) {
      const seen = `${foreground.packageName} is in front, with ${foreground.activity}`;
      return { seen, details: { awaitedPackageName: packageName } };
    }
    return !value || isActivity(foreground, value) ? undefined : { seen: `${foreground.activity} is in front` };
  },
});

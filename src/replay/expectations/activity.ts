import type { ExpectationRunner } from "./runner.ts";

export const activity: ExpectationRunner<"activity"> = ({ value }) => ({
  problem: ({ latest: { foreground } }) =>
    foreground.activity === value ? undefined : { seen: `${foreground.activity} is in front` },
});

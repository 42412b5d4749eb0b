import { now } from "../../platform/time.ts";

const MAX_RESTARTS_A_MINUTE = 2;
const MINUTE_MS = 60_000;

/** Call the result each time a backend's program on the device has died. It says whether to start it again. */
export function restartLimit(): () => boolean {
  let deaths: number[] = [];
  return () => {
    deaths = [...deaths.filter((at) => now() - at < MINUTE_MS), now()];
    return deaths.length <= MAX_RESTARTS_A_MINUTE;
  };
}

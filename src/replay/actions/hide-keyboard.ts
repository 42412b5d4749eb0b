import { KEY_CODES } from "../../journey/actions/press-key.ts";
import { NotYet } from "../rules/not-yet.ts";
import { backClosesKeyboard, readyForKey } from "../rules/ready.ts";
import { ready } from "../step/await-ready.ts";
import { settle, waitFor } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const hideKeyboard: Runner<"hideKeyboard"> = async (run) => {
  const { watch, timeoutMs } = run.app;
  // With no keyboard up Back would leave the screen, so one that is about to come or go must have done so.
  await ready(run, readyForKey);
  await settle(watch);
  const seen = await ready(run, (seen) => {
    const closes = backClosesKeyboard(seen);
    return closes === true ? seen : closes;
  });
  if (!seen) return;
  await run.act(seen, (input) => input.key(KEY_CODES.back));
  await waitFor(
    watch,
    timeoutMs,
    ({ latest }) => latest.screen.keyboard && new NotYet("ACTION_FAILED", "the keyboard to close", "it is still up"),
  );
};

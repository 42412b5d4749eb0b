import { KEY_CODES } from "../../journey/actions/press-key.ts";
import { NotYet } from "../rules/not-yet.ts";
import { backClosesKeyboard, readyForKey } from "../rules/ready.ts";
import { hadTimeToReact } from "../rules/step-end.ts";
import { ready } from "../step/await-ready.ts";
import { settle, waitFor } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const hideKeyboard: Runner<"hideKeyboard"> = async (run) => {
  const { watch, timeoutMs } = run.app;
  // With no keyboard up Back would leave the screen, so one that is about to come or go must have done so.
  await ready(run, readyForKey);
  await settle(watch);
  // An app often closes the keyboard on Enter, and may take a moment to.
  const followsEnter = run.handover.lastAction?.pressedEnter && !run.handover.lastAction.proven;
  const seen = await ready(run, (seen) => {
    if (followsEnter && seen.latest.screen.keyboard && !hadTimeToReact(seen))
      return new NotYet("ACTION_FAILED", "the app to react to Enter", "the keyboard is still up", { confirming: true });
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

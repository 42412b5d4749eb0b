// Journeys among windows that are no Activity, and what the judge must know of those. journeys.ts explains their keys.
import { id } from "../support/journeys.ts";
import { struck } from "./judge-input.ts";
import { gesture } from "./script.ts";
import { ELEMENT } from "./shop-steps.ts";
import { attached, click, group, misses, open, refused, says, sees, step } from "./steps.ts";

const showTip = step({ action: "longClick", locator: id("tab_privacy") }, gesture("longPress", "tab_privacy"));
const TICKED = sees(id("newsletter"), { checked: true });

export const TRUE_WINDOW_JOURNEYS = {
  "save-password": {
    avoids: ["save-password"],
    steps: [
      open("Options"),
      click("newsletter"),
      {
        ...attached(
          group({ locator: id("autofill_save_no"), timeoutMs: 5_000 }, [click("autofill_save_no", { expect: TICKED })]),
        ),
        underDialog: true,
      },
      click("apply", { expect: says("options_status", "Applied") }),
    ],
    app({ kind, id: target }, { systemWindows }) {
      if (kind === "tap" && target === "newsletter") systemWindows.offerToSavePassword();
    },
    goal: { texts: { options_status: "Applied" } },
    alone: true,
  },
  popup: {
    steps: [open("Options"), showTip, attached(click("tab_tip", { expect: misses("tab_tip") }))],
    alone: true,
  },
  "under-a-notification": {
    favours: ["heads-up"],
    steps: [open("Options"), click("tab_privacy", { expect: sees(id("tab_privacy"), { selected: true }) })],
  },
};

export const FALSE_WINDOW_JOURNEYS = {
  "popup-is-there": {
    steps: [open("Options"), showTip, refused(ELEMENT, step({ action: "wait", expect: misses("tab_tip") }))],
    alone: true,
  },
};

/** Whether something that the Journey does not answer, or that the backend cannot read, lay over the app. */
export function wasCovered({ api }, { trace, failure }) {
  if (failure?.code !== "SCREEN_COVERED") return false;
  const dumps = trace.some(({ via }) => via === "uiautomator");
  const popup = trace.some(({ kind, id }) => kind === "longPress" && id === "tab_privacy");
  return Boolean(struck(trace, ["save-password", "incoming-call"]) || (popup && dumps && api < 30));
}

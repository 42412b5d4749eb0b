/** What TapHound cannot see, it does not judge: the app under a system dialog, and a popup that the backend cannot read. */
import type { When } from "../../journey/actions/when.ts";
import { locatorOf, type Step } from "../../journey/step-schema.ts";

import { Failure, type FailureCode } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { hasUnreadPopup, type Screen } from "../../screen/screen.ts";
import { isHeadsUp } from "../../screen/system-windows.ts";
import { coveredPage } from "./covered-page.ts";
import { NotYet } from "./not-yet.ts";
import type { Timeline } from "./timeline.ts";

const MAX_TITLE_LENGTH = 80;
const SYSTEM_ID = /^(android:id\/|autofill_)/;

/** The failures that say that an element is not there, or not as expected. */
const ABOUT_ELEMENTS: readonly FailureCode[] = [
  "LOCATOR_NOT_FOUND",
  "SCROLL_TARGET_NOT_FOUND",
  "EXPECT_ELEMENT_FAILED",
];

/** These name no element, so nothing says whether they are meant for a dialog or for the app. */
const UNAIMED: readonly Step["action"][] = ["back", "pressKey"];

const GESTURES: readonly Step["action"][] = ["swipe", "pinch", "click", "longClick", "doubleClick"];

const ANSWER_IT = "Add a `group` that answers the dialog before this step. `taphound observe` shows its buttons.";
const READ_IT = "Choose a backend that reads every window, or close the popup first.";

function dialogOn({ nodes }: Screen): string {
  const title = nodes.find(({ text }) => text)?.text;
  return `the system dialog${title ? ` ${quote(shorten(title, MAX_TITLE_LENGTH))}` : ""}`;
}

/** Why the screen may hold more of the app than the tree shows, if it may. */
export function blindSpot(screen: Screen): { seen: string; hint: string } | undefined {
  if (screen.systemDialog) return { seen: `${dialogOn(screen)} hides the app`, hint: ANSWER_IT };
  return hasUnreadPopup(screen) ? { seen: "a popup is up that this backend cannot read", hint: READ_IT } : undefined;
}

/** Why a group's `when` cannot be judged yet, if it cannot. */
export function whenUnseen(seen: Timeline, { locator, absent }: When): NotYet | undefined {
  if (!locator) return undefined;
  const { screen } = seen.latest;
  const located = locate(screen, locator);
  if (located.status === "found" || located.status === "ambiguous") return undefined;
  const wanted = `a clear view, to look for ${describeLocator(locator)}`;
  if (located.status === "hidden" && located.why === "under a notification") {
    return new NotYet("SCREEN_COVERED", wanted, "it is under a notification");
  }
  const spot = blindSpot(screen);
  if (!spot) return undefined;
  // Groups for several dialogs may follow one another, and each must let the others' dialogs pass.
  const page = coveredPage(seen);
  const isForAnother = SYSTEM_ID.test(locator.resourceId ?? "") || (page && locate(page, locator).status === "missing");
  if (screen.systemDialog && !absent && isForAnother) return undefined;
  return new NotYet("SCREEN_COVERED", wanted, spot.seen, { hint: spot.hint });
}

/** A scroll is meant for the app, and so is a gesture that names no element. They wait until a system dialog has gone. */
export function waitsForApp(step: Step, screen: Screen): NotYet | undefined {
  const isForApp = step.action === "scrollTo" || (GESTURES.includes(step.action) && !locatorOf(step));
  if (!screen.systemDialog || !isForApp) return undefined;
  return new NotYet("SCREEN_COVERED", "the app's window", `${dialogOn(screen)} hides it`, { hint: ANSWER_IT });
}

/** A doubt about an action that is sent while a system dialog has the focus. */
export function takenByDialog({ action }: Step, screen: Screen): Failure | undefined {
  if (!screen.systemDialog || !UNAIMED.includes(action)) return undefined;
  return new Failure("SCREEN_COVERED", `The action went to ${dialogOn(screen)}, not to the app.`, { hint: ANSWER_IT });
}

/** Why a failure on this screen is not the app's, if something hid what the step needed. */
export function coverExcuse(screen: Screen | undefined, { code, message }: Failure): Failure | undefined {
  if (!screen) return undefined;
  const { tree } = screen;
  if (/(under|by) a notification/.test(message) && tree.windows.some((window) => isHeadsUp(tree, window))) {
    const hint = "Turn on Do Not Disturb on the device, and run again.";
    return new Failure("SCREEN_COVERED", "A notification stays over the app.", { hint });
  }
  const spot = screen.systemDialog || ABOUT_ELEMENTS.includes(code) ? blindSpot(screen) : undefined;
  return spot && new Failure("SCREEN_COVERED", `The screen is not all in view: ${spot.seen}.`, { hint: spot.hint });
}

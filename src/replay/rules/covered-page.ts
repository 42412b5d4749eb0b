import { isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { shortId } from "../../screen/node.ts";
import { areaOf, heightOf, widthOf } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiWindow } from "../../screen/tree.ts";

/** Android does not list a window that lies behind a modal one, so the page under a dialog has to be remembered. */
export interface Pages {
  /** The last sample that showed a whole page. */
  page: ScreenSample;
  /** A dialog, a menu or a sheet with a window of its own now lies over it. */
  covered: boolean;
}

/** A dialog leaves a margin of at least this share of the page beside it, or above it. */
const SIDE_MARGIN = 0.02;
const TOP_MARGIN = 0.1;

export function pagesAfter(pages: Pages | undefined, sample: ScreenSample): Pages {
  return pages && liesOver(sample, pages) ? { page: pages.page, covered: true } : { page: sample, covered: false };
}

function liesOver({ foreground, screen }: ScreenSample, { page, covered }: Pages): boolean {
  if (isPermissionPrompt(foreground)) return !isPermissionPrompt(page.foreground);
  // Another Activity is a page of its own, even if it opens with a dialog and the page itself was never seen.
  if (foreground.activity !== page.foreground.activity) return false;
  if (isSheetWindow(screen) && !isSheetWindow(page.screen)) return true;
  const [{ bounds }, { bounds: whole }] = [lowestWindow(screen), lowestWindow(page.screen)];
  // After a rotation the page's bounds say nothing, but a dialog that was open still is.
  if (screen.tree.display.width !== page.screen.tree.display.width) {
    return covered && areaOf(bounds) < areaOf(whole) * (1 - 2 * TOP_MARGIN);
  }
  // A page that slides in or out is narrow too, but touches one side.
  const isInset = bounds.left - whole.left > widthOf(whole) * SIDE_MARGIN && bounds.right < whole.right;
  const isCorner = widthOf(bounds) < widthOf(whole) * (1 - SIDE_MARGIN) && heightOf(bounds) < heightOf(whole) * 0.9;
  return isInset || isCorner || bounds.top - whole.top > heightOf(whole) * TOP_MARGIN;
}

function lowestWindow({ windows }: Screen): UiWindow {
  return windows.at(-1) as UiWindow;
}

/** The window of a modal sheet fills the display, with a scrim that Material's Views and Compose each name. */
function isSheetWindow(screen: Screen): boolean {
  return lowestWindow(screen).nodes.some(
    ({ resourceId = "", contentDescription }) =>
      shortId(resourceId) === "touch_outside" || contentDescription === "Close sheet",
  );
}

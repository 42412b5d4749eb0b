import type { ScreenSample } from "../../device/screen/sample.ts";
import { memo } from "../../screen/memo.ts";
import { shortId } from "../../screen/node.ts";
import { areaOf, heightOf, widthOf } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import { modalScrim, wordsBox } from "../../screen/scrim.ts";
import type { UiNode, UiWindow } from "../../screen/tree.ts";
import type { Timeline } from "./timeline.ts";

/** Android does not list a window that lies behind a modal one, so the page under a dialog has to be remembered. */
export interface Page {
  /** The last sample that showed the whole page. */
  page: ScreenSample;
  /** A dialog, a menu or a sheet now lies over it, and the tree no longer holds it. */
  covered: boolean;
  /** When the Activity came to the front, or a dialog last came or went. */
  inFrontSince: number;
}

/** By Activity, since a dialog stays open while another Activity or app is in front. The one in front is last. */
export type Pages = ReadonlyMap<string, Page>;

/** A dialog leaves a margin of at least this share of the page beside it, or above it. */
const SIDE_MARGIN = 0.02;
const TOP_MARGIN = 0.1;

export function pagesAfter(pages: Pages | undefined, sample: ScreenSample): Pages {
  const { activity } = sample.foreground;
  const known = pages?.get(activity);
  // A system dialog is never a page, even over an Activity that has not been seen yet.
  const page = sample.screen.systemDialog ? known && { ...known, covered: true } : pageAfter(known, sample);
  if (!page) return new Map(pages);
  const wasInFront = [...(pages?.keys() ?? [])].at(-1) === activity && known?.covered === page.covered;
  const after = new Map(pages);
  after.delete(activity);
  return after.set(activity, { ...page, inFrontSince: wasInFront ? known.inFrontSince : sample.readUntil });
}

/** The page that a dialog covers in the latest sample, if one does. */
export function coveredPage({ pages, latest }: Timeline): Screen | undefined {
  const known = pages.get(latest.foreground.activity);
  return known?.covered ? known.page.screen : undefined;
}

function pageAfter(known: Page | undefined, sample: ScreenSample): Omit<Page, "inFrontSince"> {
  if (known && liesOver(sample.screen, known)) return { page: known.page, covered: true };
  // While a sheet slides in, its scrim shows before the page has left the tree. That sample is no page of its own.
  return { page: known && hasNewScrim(sample.screen, known.page) ? known.page : sample, covered: false };
}

function liesOver(screen: Screen, { page, covered }: Page): boolean {
  if (hasNewScrim(screen, page) && !stillHolds(screen, page.screen)) return true;
  if (isDialogOfFullSize(lowestWindow(screen), lowestWindow(page.screen))) return true;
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

/**
 * React Native's Modal is a transparent window as large as the page. It lacks the view that AppCompat puts around an
 * Activity's content. One whose words begin at the top is a whole new page.
 */
function isDialogOfFullSize(window: UiWindow, page: UiWindow): boolean {
  if (!hasAppCompatRoot(page) || hasAppCompatRoot(window)) return false;
  const words = wordsBox(window);
  return !words || words.top - page.bounds.top > heightOf(page.bounds) * TOP_MARGIN;
}

const hasAppCompatRoot = memo(({ nodes }: UiWindow): boolean =>
  nodes.some(({ resourceId = "" }) => shortId(resourceId) === "action_bar_root"),
);

function hasNewScrim(screen: Screen, page: ScreenSample): boolean {
  return !!modalScrim(lowestWindow(screen)) && !modalScrim(lowestWindow(page.screen));
}

/** Whether most of the page's words are still in the tree, shown or not. Then the tree itself says what is covered. */
function stillHolds(screen: Screen, page: Screen): boolean {
  const wordsIn = (nodes: UiNode[]): string[] =>
    nodes.flatMap(({ text, contentDescription }) => text ?? contentDescription ?? []);
  const present = new Set(wordsIn(screen.windows.flatMap(({ nodes }) => nodes)));
  const words = wordsIn(page.nodes);
  return words.filter((word) => present.has(word)).length > words.length / 2;
}

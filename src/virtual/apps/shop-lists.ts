import type { Activity, Screen } from "../system/activity.ts";
import { Scroller } from "../ui/scroller.ts";
import type { View } from "../ui/view.ts";
import { column, compose, label, list, listRow } from "../ui/widgets.ts";

const PAGE_ROWS = 20;
const PAGES = 3;
const ROW_HEIGHT = 200;
const PLAIN = "android.view.View";
const GROUP = "android.view.ViewGroup";
const SPINNER: View = { className: "android.widget.ProgressBar", height: ROW_HEIGHT };

/** How a toolkit reports a row, the sign that more is loading, and the list around them. */
interface Toolkit {
  row(name: string, onClick: () => void): View;
  spinner: View;
  list(scroller: Scroller, rows: View[]): View;
}

const rowOf =
  (className: string): Toolkit["row"] =>
  (name, onClick) => ({ ...listRow("feed_row", label(undefined, name), onClick), className });

const TOOLKITS: Record<string, Toolkit> = {
  views: {
    row: rowOf("android.widget.LinearLayout"),
    spinner: SPINNER,
    list: (scroller, rows) => list("feed_list", scroller, rows),
  },
  // A lazy list has no class of its own.
  compose: {
    row: rowOf(PLAIN),
    spinner: SPINNER,
    list: (scroller, rows) => compose([{ ...list("feed_list", scroller, rows), className: PLAIN }]),
  },
  // The rows lie in one content view, which keeps those that are off screen.
  "react-native": {
    row: rowOf(GROUP),
    spinner: column([SPINNER], { className: "android.widget.FrameLayout" }),
    list: (scroller, rows) =>
      column([column(rows, { className: GROUP })], {
        className: "android.widget.ScrollView",
        height: "fill",
        scroller,
      }),
  },
  // Words are descriptions, and a spinner has no class: only the label that the app gives it.
  flutter: {
    row: (description, onClick) => ({ className: PLAIN, id: "feed_row", description, onClick, height: ROW_HEIGHT }),
    spinner: { className: PLAIN, description: "Loading", height: ROW_HEIGHT },
    list: (scroller, rows) => ({ ...list("feed_list", scroller, rows), className: PLAIN, bareIds: true }),
  },
  web: {
    row: rowOf(PLAIN),
    spinner: SPINNER,
    list: (scroller, rows) =>
      column(rows, { className: "android.webkit.WebView", height: "fill", scroller, bareIds: true, unclipped: true }),
  },
};

/** The list of a busy app, which shows what a drag did only some time after it. */
class LateScroller extends Scroller {
  private pending = 0;

  override scrollBy(distance: number): void {
    this.pending += distance;
  }

  override release(): void {}

  catchUp(): void {
    super.scrollBy(this.pending);
    this.pending = 0;
  }
}

/**
 * A list of 60 posts. The link's parameters make it awkward:
 *   toolkit  what draws it
 *   loadMs   it has 20 posts at first, and each 20 more take this long
 *   lateMs   it moves this long after the finger has lifted
 *   bar      a bar of this many pixels lies over its foot, keeps every touch and is in no tree
 */
export function feed(activity: Activity): Screen {
  const numberOf = (name: string): number => Number(activity.extra(name) ?? 0);
  const [loadMs, lateMs, barHeight] = [numberOf("loadMs"), numberOf("lateMs"), numberOf("bar")];
  const toolkit = TOOLKITS[activity.extra("toolkit") ?? "views"] as Toolkit;
  const late = lateMs > 0 ? new LateScroller((ms) => activity.animate(ms)) : undefined;
  const scroller = late ?? activity.scroller();
  let pages = loadMs > 0 ? 1 : PAGES;
  let isLoading = false;
  let opened = "Nothing open";

  function loadAtTheEnd(): void {
    if (isLoading || pages === PAGES || scroller.range === 0 || scroller.offset < scroller.range - ROW_HEIGHT) return;
    isLoading = true;
    activity.afterExactly(loadMs, () => {
      pages++;
      isLoading = false;
      scroller.setRange(scroller.range + PAGE_ROWS * ROW_HEIGHT);
    });
  }

  const post = (name: string): View =>
    toolkit.row(name, () => {
      opened = `Opened ${name}`;
    });
  const bar: View = {
    className: PLAIN,
    id: "feed_bar",
    float: { top: -barHeight },
    height: barHeight,
    children: [],
    opaque: true,
    unreported: true,
    onClick() {},
  };
  const onLift = (): void => late && activity.afterExactly(lateMs, () => late.catchUp());
  return {
    views() {
      loadAtTheEnd();
      const posts = Array.from({ length: pages * PAGE_ROWS }, (_, at) => post(`Post ${at + 1}`));
      const rows = pages < PAGES ? [...posts, toolkit.spinner] : posts;
      return [label("feed_status", opened), { ...toolkit.list(scroller, rows), onLift }, barHeight > 0 && bar];
    },
  };
}

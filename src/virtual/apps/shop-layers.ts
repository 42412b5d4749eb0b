import type { Activity, Screen } from "../system/activity.ts";
import type { View } from "../ui/view.ts";
import { button, column, label, list, listRow, row } from "../ui/widgets.ts";

/** 200 dp and 280 dp, at 420 dpi. */
const BAR_HEIGHT = 525;
const DRAWER_WIDTH = 735;

const SHEET_HEIGHT = 1100;
const FRAME = "android.widget.FrameLayout";

type Layer = "drawer" | "sheet" | "page" | "tip";

/** A list under a bar, with a drawer, a bottom sheet, a second page and a transparent overlay, all in one window. */
export function orders(activity: Activity): Screen {
  const [orderScroller, folderScroller] = [activity.scroller(), activity.scroller()];
  let layer: Layer | undefined;
  let status = "Order placed";
  let order = 0;
  const show = (next: Layer | undefined) => (): void => {
    layer = next;
  };
  const choose = (outcome: string) => (): void => {
    status = outcome;
    layer = undefined;
  };
  const numbered = (count: number, make: (number: number) => View): View[] =>
    Array.from({ length: count }, (_, at) => make(at + 1));
  const orderRows = numbered(200, (number) =>
    listRow("order_row", label(undefined, `Order ${number}`), () => {
      order = number;
      layer = "page";
    }),
  );
  const folderRows = numbered(40, (number) =>
    listRow("drawer_row", label(undefined, `Folder ${number}`), choose(`Showing Folder ${number}`)),
  );
  const sortRows = ["Newest", "Oldest", "Dearest"].map((name) =>
    listRow("sort_row", label(undefined, name), choose(`Sorted by ${name}`)),
  );
  // A view with a click listener that does nothing keeps touches from what lies under it.
  const solid = { opaque: true, onClick: (): void => {} };

  return {
    onBack() {
      const wasOpen = layer !== undefined;
      layer = undefined;
      return wasOpen;
    },
    views() {
      const { top, bottom } = activity.device.display.content;
      const whole = { float: { top: 0 }, height: bottom - top };
      const atFoot = (height: number): Partial<View> => ({ float: { top: -height }, height });
      const page = column(
        [
          row([label("orders_status", status), label("orders_count", "200 orders")]),
          row([
            button("orders_menu", "Menu", show("drawer")),
            button("orders_sort", "Sort", show("sheet")),
            button("orders_tips", "Tips", show("tip")),
          ]),
          list("orders_list", orderScroller, orderRows),
        ],
        { height: "fill" },
      );
      const bar = column(
        [label(undefined, "Out for delivery"), button("delivery_track", "Track", choose("Tracking"))],
        {
          id: "delivery_bar",
          ...atFoot(BAR_HEIGHT),
          ...solid,
        },
      );
      const layers: Record<Exclude<Layer, "drawer">, View[]> = {
        sheet: [
          { className: "android.view.View", id: "sort_scrim", ...whole, children: [], onClick: show(undefined) },
          column([label(undefined, "Sort by"), column(sortRows, { id: "sort_list" })], {
            id: "sort_sheet",
            ...atFoot(SHEET_HEIGHT),
            ...solid,
          }),
        ],
        page: [
          column(
            [
              label("order_title", `Details of order ${order}`),
              label("order_state", "Paid"),
              button("order_close", "Close", show(undefined)),
            ],
            { id: "order_page", ...whole, ...solid },
          ),
        ],
        tip: [
          {
            className: FRAME,
            id: "tip_overlay",
            ...whole,
            children: [
              row([label("tip_text", "Tap an order to see it"), button("tip_close", "Got it", show(undefined))], {
                float: { top: -160 },
                height: 160,
                opaque: true,
              }),
            ],
          },
        ],
      };
      const drawer: View = {
        className: FRAME,
        float: { top: 0, width: DRAWER_WIDTH },
        height: whole.height,
        opaque: true,
        children: [list("drawer_list", folderScroller, folderRows)],
      };
      const over = layer && layer !== "drawer" ? layers[layer] : [];
      const content: View = {
        className: FRAME,
        height: "fill",
        layered: true,
        children: [column([page, bar], { className: FRAME, height: "fill" }), ...over],
      };
      return [
        {
          className: "androidx.drawerlayout.widget.DrawerLayout",
          id: "orders_drawer",
          height: "fill",
          children: [content, layer === "drawer" && drawer],
          onScrimTap: layer === "drawer" ? show(undefined) : undefined,
        },
      ];
    },
  };
}

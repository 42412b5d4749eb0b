import type { Activity, Screen } from "../system/activity.ts";
import type { View } from "../ui/view.ts";
import { button, column, label, row } from "../ui/widgets.ts";

const PLAIN = "android.view.View";

/** A bar at the foot, 56 dp high unless `height` gives its pixels. It holds tabs, or else the link's `buttons`. */
export function tabs(activity: Activity): Screen {
  const height = Number(activity.extra("height") ?? 147);
  const buttons = activity.extra("buttons")?.split(",");
  let chosen = "Browse";
  const choose = (name: string) => (): void => {
    chosen = name;
  };
  const tab = (name: string): View =>
    column([label(undefined, name, { float: { top: -70 }, height: 70 })], {
      id: "foot_tab",
      height,
      selected: chosen === name,
      onClick: choose(name),
    });
  return {
    views: () => [
      label("tabs_status", `Chose ${chosen}`),
      row(
        buttons?.map((name) => button("foot_button", name, choose(name), { height })) ??
          ["Browse", "Saved", "Basket"].map(tab),
        { float: { top: -height }, height },
      ),
    ],
  };
}

/**
 * An address whose removal must be confirmed, in a dialog that fills the display and takes the page out of the tree.
 * React Native opens a window for it. Flutter keeps it in the page's own, inside a barrier with a translated label.
 */
export function address(activity: Activity): Screen {
  const isFlutter = activity.extra("toolkit") === "flutter";
  let state: "kept" | "asking" | "removed" = "kept";
  const become = (next: typeof state) => (): void => {
    state = next;
  };
  const whole = (children: View[], more?: Partial<View>): View => ({
    className: PLAIN,
    height: "fill",
    children,
    ...more,
  });
  const question = column([label(undefined, "Remove it?"), button("address_confirm", "Yes", become("removed"))], {
    float: { left: 120, top: 800, width: 840 },
  });
  const barrier = whole([whole([question], { description: "Schließen", onClick: become("kept") })]);
  return {
    frame: () => (isFlutter || state === "asking" ? "plain" : "appcompat"),
    views() {
      if (state === "asking")
        return [isFlutter ? whole([barrier], { className: "android.widget.FrameLayout" }) : question];
      return [
        label("address_title", "Addresses"),
        state === "kept" && label("address_item", "1 High Street"),
        button("address_remove", "Remove", become("asking")),
      ];
    },
  };
}

import type { Activity, Screen } from "../system/activity.ts";
import type { Motion } from "../ui/motion.ts";
import { button, column, label, row, status } from "../ui/widgets.ts";

export function options(activity: Activity): Screen {
  const state = { newsletter: false, darkMode: true, tab: "General", outcome: "", lastKey: "" };
  const change = (next: () => Partial<typeof state>) => (): void => {
    if (!activity.bug("dead-options")) Object.assign(state, next());
  };
  const apply = (): void => {
    state.outcome = "Applied";
    activity.log("ShopOptions", `applied newsletter=${state.newsletter}`);
  };
  const explain = (name: string) => (): void => {
    activity.popup = button("tab_tip", `${name} options`, () => void Object.assign(activity, { popup: undefined }));
  };
  const tab = (name: string) =>
    label(`tab_${name.toLowerCase()}`, name, {
      selected: state.tab === name,
      onClick: change(() => ({ tab: name })),
      onLongClick: explain(name),
    });
  return {
    onKey(keyCode) {
      if (!activity.bug("dead-keys")) state.lastKey = `Key: ${keyCode}`;
    },
    views: () => [
      row([tab("General"), tab("Privacy")]),
      label("newsletter", "Newsletter", {
        className: "android.widget.CheckBox",
        checked: state.newsletter,
        onClick: change(() => ({ newsletter: !state.newsletter })),
      }),
      label("dark_mode", "Dark mode", {
        className: "android.widget.Switch",
        checked: state.darkMode,
        onClick: change(() => ({ darkMode: !state.darkMode })),
      }),
      button("apply", "Apply", apply, { disabled: !state.newsletter }),
      label(
        "orientation",
        activity.device.display.rotation % 2 && !activity.bug("ignored-rotation") ? "Landscape" : "Portrait",
      ),
      row([status("options_status", state.outcome), status("last_key", state.lastKey)]),
    ],
  };
}

export function gestures(activity: Activity): Screen {
  let outcome = "Nothing yet";
  let page = 1;
  let turning: Motion | undefined;
  const say = (text: string) => (): void => {
    if (activity.bug("dead-gestures")) return;
    outcome = text;
    activity.log("ShopGestures", text);
  };
  const onPage = (step: number): void => {
    if (activity.bug("dead-gestures")) return;
    page = Math.max(1, Math.min(3, page + step));
    turning = activity.animate(250);
  };
  return {
    views: () => [
      row([
        button("double_target", "Tap twice", say("Tapped"), { onDoubleClick: say("Double tapped") }),
        button("long_target", "Hold", say("Tapped"), { onLongClick: say("Long pressed") }),
      ]),
      row([
        label("drag_source", "Drag me", { onDrop: (target) => target === "drop_zone" && say("Dropped")() }),
        label("drop_zone", "Drop here"),
        // Flutter and React Native wait 500 ms for a long press, whatever the system's time is.
        label("drag_card", "Card", {
          holdMs: 500,
          onDrop: (target) => target === "drop_zone" && say("Card dropped")(),
        }),
      ]),
      label("gesture_status", outcome),
      column(
        [
          label("page_title", `Page ${page}`, {
            float: { left: turning?.remaining(600) ?? 0, top: 0 },
            moving: turning?.running ?? false,
          }),
        ],
        {
          className: "androidx.viewpager.widget.ViewPager",
          id: "pager",
          height: "fill",
          onPage,
        },
      ),
    ],
  };
}

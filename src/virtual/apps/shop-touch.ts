import type { Activity, Screen } from "../system/activity.ts";
import { button, column, label } from "../ui/widgets.ts";

const SENTENCE = "I accept the terms";
const LINK_FROM = SENTENCE.indexOf("terms") / SENTENCE.length;

/** What a locator and the tree alone cannot reach or prove. */
export function delivery(activity: Activity): Screen {
  const note = activity.field("delivery_note", { hint: "Note" });
  let status = "Ready";
  const become = (next: string) => (): void => {
    status = next;
  };
  const gesture = (next: string) => (): void => {
    if (!activity.bug("dead-gestures")) status = next;
  };
  const save = (): void => {
    status = "Saving";
    activity.after(100, () =>
      activity.toast(activity.bug("wrong-toast") ? "Save failed" : `Saved ${note.value}`.trim()),
    );
  };
  const welcome = activity.extra("toast");
  if (welcome) activity.toast(welcome);
  return {
    views: () => [
      label("delivery_status", status),
      label("delivery_terms", SENTENCE, {
        onClick: (share) => (share && share.x >= LINK_FROM ? gesture("Terms") : become("Accepted"))(),
      }),
      // Compose reports a read-only field as disabled, although the box around it takes the tap.
      column([label(undefined, "Choose a place")], {
        className: "android.widget.EditText",
        id: "delivery_place",
        saysDisabled: true,
        onClick: gesture("Choosing"),
      }),
      {
        className: "android.view.View",
        id: "delivery_map",
        height: 600,
        onClick: become("Map"),
        onDoubleClick: gesture("Zoomed"),
        onLongClick: gesture("Pin"),
        onPinch: (scale) => gesture(`Zoom ${scale.toFixed(1)}`)(),
      },
      { className: "android.widget.EditText", id: note.id, field: note },
      button("delivery_save", "Save", save),
      button("delivery_delete", "Delete address", become("Deleted")),
    ],
  };
}

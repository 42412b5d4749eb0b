import type { Activity, Screen } from "../system/activity.ts";
import { button, column, label } from "../ui/widgets.ts";
import { BROWSER } from "./system-apps.ts";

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
  const signIn = (): void => {
    if (activity.bug("broken-sign-in")) return;
    const firstRun = activity.extra("firstRun");
    const welcome = (user = "nobody"): void =>
      become(activity.bug("rejected-login") ? "Refused" : `Welcome, ${user}`)();
    activity.after(200, () => activity.openForResult(BROWSER, welcome, firstRun ? { firstRun } : {}));
  };
  const greeting = activity.extra("toast");
  if (greeting) activity.toast(greeting);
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
      button("delivery_account", "Use my account", signIn),
      button("delivery_delete", "Delete address", become("Deleted")),
    ],
  };
}

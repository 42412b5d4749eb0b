// Screens that change late or take a change back. The link that opens one says what goes wrong, and when.
import type { Activity, Screen } from "../system/activity.ts";
import { crash } from "../system/crashes.ts";
import { button, column, editText, label, listRow, row, status } from "../ui/widgets.ts";

const ROW_HEIGHT = 200;

/**
 * Runs `action` after the delay that the link gives under `name`, and never if it gives none. A test sets these delays
 * against the client's own waits, so no profile or seed changes them.
 */
function later(activity: Activity, name: string, action: () => void): void {
  const delay = activity.extra(name);
  if (delay !== undefined) activity.afterExactly(Number(delay), action);
}

export function draft(activity: Activity): Screen {
  let state = "Draft";
  let attached = true;
  const code = activity.field("draft_code", { hint: "Code", ignoresDeletion: activity.extra("stuck") === "true" });
  const send = (): void => {
    later(activity, "failMs", () => {
      state = "Save failed";
      activity.log("Shop.Net", "request failed", "E");
    });
    later(activity, "leaveMs", () => activity.open(".NoteActivity"));
    later(activity, "crashMs", () => crash(activity.device, activity.process, "java"));
  };
  const save = (): void => {
    state = "Saved";
    send();
  };
  const remove = (): void => {
    attached = false;
    later(activity, "returnMs", () => {
      attached = true;
    });
  };
  return {
    views: () => [
      label("draft_status", state),
      row([
        button("draft_save", "Save", save),
        button("draft_sync", "Sync", send),
        button("draft_remove", "Remove", remove),
      ]),
      editText(code),
      attached && label("draft_item", "receipt.pdf"),
    ],
  };
}

export function pickup(activity: Activity): Screen {
  let names: string[] = [];
  let banner = false;
  let choice = "";
  const find = (): void =>
    activity.afterExactly(300, () => {
      names = ["Bergen", "Oslo", "Tromsø"];
      later(activity, "bannerMs", () => {
        banner = true;
      });
    });
  const rowOf = (name: string) =>
    listRow("pickup_row", label(undefined, name), () => {
      choice = `Store: ${name}`;
    });
  return {
    views: () => [
      button("pickup_find", "Find stores", find),
      banner && label("pickup_banner", "Free delivery this week", { height: ROW_HEIGHT }),
      names.length > 0 && column(names.map(rowOf)),
      status("pickup_choice", choice),
    ],
  };
}

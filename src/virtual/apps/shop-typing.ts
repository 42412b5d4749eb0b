import type { Activity, Screen } from "../system/activity.ts";
import { button, editText, label, row, status } from "../ui/widgets.ts";

/** One box for each character. With `handOnMs` the focus moves on that much later, as when JavaScript or Dart moves it. */
export function code(activity: Activity): Screen {
  const handOnMs = Number(activity.extra("handOnMs") ?? 0);
  const boxes = [1, 2, 3, 4].map((number) =>
    activity.field(`box_${number}`, {
      format: (value) => [...value][0] ?? "",
      onChange(value) {
        const handOn = (): void => focusBox(number);
        if (!value) return;
        if (handOnMs) activity.afterExactly(handOnMs, handOn);
        else handOn();
      },
    }),
  );
  const focusBox = (at: number): void => {
    if (at < boxes.length) activity.focus(boxes[at]);
  };
  return {
    views() {
      const values = boxes.map(({ value }) => value);
      return [
        label("code_title", "Enter the code"),
        row(boxes.map(editText)),
        status("code_status", values.every(Boolean) ? `Code: ${values.join("")}` : ""),
      ];
    },
  };
}

/** A field of each toolkit, as its own accessibility code reports it. */
export function contact(activity: Activity): Screen {
  let outcome = "";
  const fields = [
    // React Native's EditText answers Enter by hiding the keyboard. The field keeps the focus.
    activity.field("native_name", { hint: "Name", onEnter: () => activity.device.display.keyboard.request(false) }),
    activity.field("compose_phone", {
      toolkit: "compose",
      transform: (value) => value.replace(/(.{3})(?=.)/g, "$1-"),
    }),
    activity.field("flutter_city", { toolkit: "flutter", hint: "City" }),
    activity.field("flutter_pin", { toolkit: "flutter", password: true, mask: "*", ignoresDeletion: true }),
    activity.field("web_message", { toolkit: "web", hint: "Message" }),
    activity.field("keys_only", { declinesSetText: true }),
  ];
  // The usual way to draw a code's boxes oneself: the keys go to a field that takes no room.
  const unseen = activity.field("unseen_field");
  const low = activity.field("low_field", { hint: "Signature" });
  const send = (): void => {
    outcome = "Sent";
  };
  return {
    views: () => [
      ...fields.map(editText),
      { ...editText(unseen), height: 0, children: [] },
      button("drawn_code", "Code", () => activity.focus(unseen)),
      status("contact_status", outcome),
      { ...editText(low), float: { top: -600 } },
      button("contact_send", "Send", send, { float: { top: -300 } }),
    ],
  };
}

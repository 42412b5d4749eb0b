import type { Device } from "../device.ts";
import { KEY } from "../system/keycodes.ts";
import type { View } from "./view.ts";
import { column, label, row } from "./widgets.ts";

export interface Dialog {
  title: string;
  message: string;
  buttons: View[];
}

export function alertDialog({ title, message, buttons }: Dialog): View {
  const parts = [
    label("android:id/alertTitle", title),
    label("android:id/message", message),
    row(buttons, { id: "android:id/buttonPanel" }),
  ];
  return column(parts, { id: "android:id/parentPanel" });
}

export function statusBar(): View {
  const battery: View = {
    className: "android.widget.ImageView",
    id: "battery",
    description: "Battery 100 percent.",
    float: { left: -140, top: 20, width: 120 },
    height: 60,
  };
  return column([label("clock", "9:30", { height: "fill" }), battery], { id: "status_bar" });
}

export function navigationBar(device: Device): View {
  const key = (id: string, description: string, keyCode: number): View => ({
    className: "android.widget.ImageView",
    id,
    description,
    height: "fill",
    onClick: () => device.input.handleKey(keyCode),
  });
  return row([
    key("back", "Back", KEY.BACK),
    key("home", "Home", KEY.HOME),
    key("recent_apps", "Overview", KEY.APP_SWITCH),
  ]);
}

export function keyguardView(): View {
  return column([label("keyguard_indication_text", "Swipe up to open", { float: { top: -400 } })], {
    id: "keyguard_root_view",
  });
}

import { posix } from "node:path";
import type { Activity, App, Screen } from "../system/activity.ts";
import { dataFolderOf } from "../system/files.ts";
import { button, label } from "../ui/widgets.ts";

const CAMERA = "android.permission.CAMERA";

/** With the bug `ignored-state` it shows what a fresh device would give it. */
function main(activity: Activity): Screen {
  const { device, installed, saved } = activity;
  const heeds = !activity.bug("ignored-state");
  if (activity.bug("lost-state")) saved.clear();
  const { night, fontScale, locale } = heeds ? activity.resources : { night: false, fontScale: 1, locale: "en-US" };
  const preferences = `${dataFolderOf(POSTCARD.packageName)}/shared_prefs/user.xml`;
  // SharedPreferences takes a backup for the last good copy.
  const stored = heeds && (device.files.read(`${preferences}.bak`) ?? device.files.read(preferences));
  const sender = /name="sender">([^<]*)/.exec(String(stored))?.[1] ?? "nobody";
  let place = "unknown";
  device.locations.listeners.add((provider, reported) => {
    if (provider !== "gps" || !heeds || activity.finished || place === reported) return;
    place = reported;
    device.display.changed();
  });
  const stamps = (): number => Number(saved.get("stamps") ?? 0);
  const photos = (): string[] => (heeds ? [...device.mediaStore.rows].map((path) => posix.basename(path)) : []);
  return {
    views: () => [
      label("title", locale.startsWith("de") ? "Postkarten" : "Postcards"),
      label("theme", night ? "Dark" : "Light"),
      label("text_size", `Text ${fontScale}`),
      label("network", device.radios.online || !heeds ? "Online" : "Offline"),
      label("place", `At ${place}`),
      label("camera", heeds && installed.granted.has(CAMERA) ? "Camera allowed" : "No camera"),
      label("sender", `From ${sender}`),
      label("photos", photos().join(", ") || "No photos"),
      button("stamp", `Stamps: ${stamps()}`, () => saved.set("stamps", String(stamps() + 1))),
    ],
  };
}

function write(activity: Activity): Screen {
  const shared = activity.intent.type && !activity.bug("ignored-extras");
  const message = (shared && activity.extra("android.intent.extra.TEXT")) || "Nothing yet";
  return { views: () => [label("title", "Write"), label("message", message)] };
}

/** A second app, which shows the state that it was started in. A device has it only once it is installed. */
export const POSTCARD: App = {
  packageName: "com.example.postcard",
  label: "Postcard",
  launchable: true,
  debuggable: true,
  runtimePermissions: [CAMERA],
  activities: { ".MainActivity": main, ".WriteActivity": write, ".PrivateActivity": main },
  filters: { ".WriteActivity": [{ action: "android.intent.action.SEND", type: /^text\// }] },
};

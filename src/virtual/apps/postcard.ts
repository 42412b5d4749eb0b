import type { Activity, App, Screen } from "../system/activity.ts";
import { label } from "../ui/widgets.ts";

function main(): Screen {
  return { views: () => [label("title", "Postcards")] };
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
  activities: { ".MainActivity": main, ".WriteActivity": write, ".PrivateActivity": main },
  filters: { ".WriteActivity": [{ action: "android.intent.action.SEND", type: /^text\// }] },
};

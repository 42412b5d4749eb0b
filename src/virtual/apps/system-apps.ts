import { type Activity, type App, entryOf, type Screen } from "../system/activity.ts";
import { button, editText, label, list, listRow, row } from "../ui/widgets.ts";

export const LAUNCHER: App = {
  packageName: "com.android.launcher3",
  label: "Quickstep",
  launchable: false,
  activities: {
    ".Launcher": ({ device }) => ({
      views: () =>
        [...device.packages.installed.values()].map((installed) => {
          const { app } = installed;
          if (!app?.launchable) return false;
          const onClick = (): void => void device.activities.launch(installed, entryOf(app), { extras: {} });
          return label("icon", app.label, { description: app.label, onClick });
        }),
    }),
  },
};

export const CAMERA: App = {
  packageName: "com.android.camera2",
  label: "Camera",
  launchable: true,
  activities: {
    ".CameraActivity": (activity) => {
      const onClick = (): void => activity.after(200, () => activity.finish("photo"));
      return {
        views: () => [
          { className: "android.view.TextureView", id: "preview_content", height: 700 },
          { className: "android.widget.ImageView", id: "shutter_button", description: "Shutter", height: 220, onClick },
        ],
      };
    },
  },
};

export const PICKER: App = {
  packageName: "com.android.documentsui",
  label: "Files",
  launchable: true,
  activities: {
    ".picker.PickActivity": (activity) => {
      const scroller = activity.scroller();
      const rows = ["receipt.pdf", "photo.jpg"].map((name) =>
        listRow(`item_${name.replace(/\..*/, "")}`, label("android:id/title", name), () => activity.finish(name)),
      );
      return { views: () => [label("header_title", "Recent files"), list("dir_list", scroller, rows)] };
    },
  },
};

/** A Custom Tab with a sign-in page. With the extra `firstRun`, the browser first asks for its terms to be accepted. */
export const BROWSER: App = {
  packageName: "com.android.chrome",
  label: "Chrome",
  launchable: false,
  activities: {
    "org.chromium.chrome.browser.customtabs.CustomTabActivity": (activity) => {
      const user = activity.field("user", { hint: "User" });
      let asks = activity.extra("firstRun") !== undefined;
      const accept = (): void => {
        asks = false;
      };
      const signIn = (): void => activity.after(200, () => activity.finish(user.value));
      return {
        views: () =>
          asks
            ? [button("terms_accept", "Accept & continue", accept)]
            : [label("url_bar", "id.example.com"), editText(user), button("continue", "Continue", signIn)],
      };
    },
  },
};

const SETTINGS_PAGES: Record<string, string> = {
  "Network & internet": "Airplane mode",
  Battery: "Battery Saver",
  Display: "Brightness level",
  "About phone": "Android version",
};

const SETTINGS: App = {
  packageName: "com.android.settings",
  label: "Settings",
  launchable: true,
  activities: {
    ".Settings": (activity) => {
      const scroller = activity.scroller();
      // On a wide screen the first page is open beside the list from the start, and Back leaves the app.
      let beside = activity.device.faults.has("two-pane-settings") ? Object.keys(SETTINGS_PAGES)[0] : undefined;
      const open = (page: string): void => {
        if (beside) beside = page;
        else activity.open(".SubSettings", { page });
      };
      const rows = Object.keys(SETTINGS_PAGES).map((page) =>
        listRow(undefined, label("android:id/title", page), () => open(page)),
      );
      return {
        views: () => [
          label("homepage_title", "Settings"),
          beside !== undefined && label("second_pane", SETTINGS_PAGES[beside] ?? ""),
          list("recycler_view", scroller, rows),
        ],
      };
    },
    ".SubSettings": (activity) => {
      const page = activity.extra("page") ?? "";
      return {
        views: () => [
          { className: "android.widget.ImageButton", description: "Navigate up", onClick: () => activity.finish() },
          label("collapsing_toolbar", page),
          label("android:id/title", SETTINGS_PAGES[page] ?? ""),
        ],
      };
    },
  },
};

/** MIUI keeps the old Activity's name, in a package of its own. */
export function permissionController(api: number, vendor = false): App {
  const [module, screen] =
    api >= 29 && !vendor
      ? ["permissioncontroller", "com.android.permissioncontroller.permission.ui.GrantPermissionsActivity"]
      : ["packageinstaller", "com.android.packageinstaller.permission.ui.GrantPermissionsActivity"];
  // Its resources keep the AOSP package's name.
  const id = (name: string): string => `${vendor ? "com.lbe.security.miui" : `com.android.${module}`}:id/${name}`;
  // A prompt that offers "Only this time" has no plain "Allow".
  const grantsOf = ({ device }: Activity): Record<string, string> =>
    api >= 30 && device.faults.has("one-time-prompt")
      ? {
          permission_allow_foreground_only_button: "While using the app",
          permission_allow_one_time_button: "Only this time",
        }
      : { permission_allow_button: "Allow" };
  const prompt = (activity: Activity): Screen => ({
    floats: true,
    views: () => [
      label(id("permission_message"), activity.extra("question") ?? "", { height: 160 }),
      row([
        ...Object.entries(grantsOf(activity)).map(([name, text]) =>
          button(id(name), text, () => activity.finish("allowed")),
        ),
        button(id("permission_deny_button"), "Don't allow", () => activity.finish()),
      ]),
    ],
  });
  return {
    packageName: vendor ? "com.lbe.security.miui" : `com.google.android.${module}`,
    label: "Permission controller",
    launchable: false,
    activities: { [screen]: prompt },
  };
}

export function systemApps(api: number): App[] {
  return [LAUNCHER, CAMERA, PICKER, BROWSER, SETTINGS, permissionController(api), permissionController(api, true)];
}

import type { Device } from "../device.ts";
import { alertDialog } from "../ui/chrome.ts";
import { SYSTEM_UI, type Window } from "../ui/display.ts";
import type { Box, View } from "../ui/view.ts";
import { button, column, label, row } from "../ui/widgets.ts";

/** How long a heads-up notification stays, and how far down it reaches. */
const HEADS_UP = { ms: 5_000, bottom: 420 };
const SAVE_SHEET_HEIGHT = 600;

type AddWindow = (window: Omit<Window, "root">, view: View, box: Box) => void;

interface SystemDialog {
  name: "warning" | "autofill";
  title: string;
  type: "PHONE" | "APPLICATION_OVERLAY";
  view: View;
  atFoot?: boolean;
}

/** The windows that Android lays over an app, which stays resumed under them. */
export class SystemWindows {
  /** Back, or a touch outside it, closes it. */
  dialog: SystemDialog | undefined;
  headsUp = false;
  /** Android keeps this for good once a warning's first button has been pressed. */
  warningHidden = false;
  /** The title of the window that had focus at the last input ANR. `dumpsys window` begins with it for two hours. */
  focusAtAnr: string | undefined;

  constructor(private readonly device: Device) {}

  /** Android shows its warnings about an app again with each Activity that the app starts (AppWarnings). */
  activityStarts(appLabel: string): void {
    if (this.warningHidden) return;
    const hide = (): void => {
      this.warningHidden = true;
      this.closeDialog();
    };
    if (this.device.faults.has("old-target-warning")) {
      const message = "This app was built for an older version of Android and may not work properly.";
      const view = alertDialog({ title: appLabel, message, buttons: [button("android:id/button1", "OK", hide)] });
      this.show({ name: "warning", title: "DeprecatedTargetSdkVersionDialog", type: "PHONE", view });
    } else if (this.device.faults.has("page-size-warning")) {
      const view = alertDialog({
        title: "Android App Compatibility",
        message: "This app isn’t 16 KB compatible. ELF alignment check failed.",
        buttons: [
          button("android:id/button2", "OK", () => this.closeDialog()),
          button("android:id/button1", "Don’t Show Again", hide),
        ],
      });
      // A window without a title is listed under its package's name.
      this.show({ name: "warning", title: "android", type: "APPLICATION_OVERLAY", view });
    }
  }

  /** Autofill's offer, which takes the focus from the app (SaveUi). */
  offerToSavePassword(): void {
    const answer = (id: string, text: string): View => button(`android:id/${id}`, text, () => this.closeDialog());
    const view = column(
      [
        label("android:id/autofill_save_title", "Save password?"),
        row([answer("autofill_save_no", "No thanks"), answer("autofill_save_yes", "Save")]),
      ],
      { id: "android:id/autofill_save" },
    );
    this.device.display.showKeyboard(false);
    this.show({ name: "autofill", title: "android", type: "APPLICATION_OVERLAY", view, atFoot: true });
  }

  /** The time is Android's own, on every profile, since a dump alone outlasts a shorter one. */
  notify(): void {
    this.setHeadsUp(true);
    this.device.timing.after(HEADS_UP.ms, () => this.setHeadsUp(this.device.faults.has("incoming-call")));
  }

  closeDialog(): void {
    this.show(undefined);
  }

  /** Adds the windows that show, topmost first. */
  compose(add: AddWindow, screen: Box, centered: Box): void {
    const { dialog } = this;
    if (this.headsUp) {
      // The window fills the display, and takes touches only on the notification. Before API 30 it is the status bar's.
      const title = this.device.api >= 30 ? "NotificationShade" : "StatusBar";
      const view = column([label("android:id/title", "New message")], {
        id: "heads_up",
        onClick: () => this.setHeadsUp(false),
      });
      const window = { kind: "system", packageName: SYSTEM_UI, title, modal: false, frame: screen } as const;
      add(window, view, { ...screen, bottom: HEADS_UP.bottom });
    }
    if (!dialog) return;
    const { bottom } = this.device.display.content;
    const { title, type, view, atFoot } = dialog;
    const onTouchOutside = (): void => this.closeDialog();
    const window = { kind: "system", packageName: "android", title, type, modal: true, onTouchOutside } as const;
    add(window, view, atFoot ? { ...screen, top: bottom - SAVE_SHEET_HEIGHT, bottom } : centered);
  }

  private show(dialog: SystemDialog | undefined): void {
    this.dialog = dialog;
    this.device.display.systemChanged();
  }

  private setHeadsUp(shown: boolean): void {
    this.headsUp = shown;
    this.device.display.systemChanged();
  }
}

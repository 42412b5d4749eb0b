import { requireAwake } from "../../device/app.ts";
import type { DeviceConnection } from "../../device/connection.ts";
import { parseErrorDialog } from "../../device/parse/windows.ts";
import { focusedWindow } from "../../device/windows.ts";
import { Failure } from "../../platform/failure.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode, UiTree } from "../../screen/tree.ts";

/** The button that gets Android's "not responding" or "has stopped" dialog out of the way, if one is up. */
export function errorDialogButton(tree: UiTree): UiNode | undefined {
  const nodes = tree.windows.filter(({ packageName }) => packageName === "android").flatMap((window) => window.nodes);
  const button = (name: string): UiNode | undefined =>
    nodes.find(({ resourceId }) => resourceId === `android:id/${name}`);
  return button("aerr_wait") ?? button("aerr_close");
}

/** The windows of Android's warnings about an app (AppWarnings). The one about 16 KB pages has no title. */
const WARNING_TITLE = /^(DeprecatedTargetSdkVersion|DeprecatedAbi|UnsupportedCompileSdk|UnsupportedDisplaySize)Dialog$/;
const PAGE_SIZE = /\b16\s?(KB|Ko|КБ)/i;

/** What a warning about how the app was built says, if one is the screen. `focus` is the title of the focused window. */
export function warningOn({ packageName, nodes }: Screen, focus: string | undefined): string | undefined {
  const message = nodes.find(({ resourceId }) => resourceId === "android:id/message")?.text;
  if (packageName !== "android" || !message || !focus) return undefined;
  // The tree can be older than the focus. A title with a slash is an Activity's, so then the warning has gone.
  return WARNING_TITLE.test(focus) || (PAGE_SIZE.test(message) && !focus.includes("/")) ? message : undefined;
}

export interface Obstruction {
  /** The title of the window that has focus. */
  focus: string | undefined;
  /** The process, not the app's, whose error dialog is in front. */
  dialogOwner?: string;
}

/** Asks what is in the way of the app. Fails for a dark or locked screen, and for the app's own error dialog. */
export async function findObstruction(
  { shell, facts }: DeviceConnection,
  packageName: string | undefined,
): Promise<Obstruction> {
  const [focus] = await Promise.all([focusedWindow(shell, (await facts).api), requireAwake(shell)]);
  const dialog = parseErrorDialog(focus ?? "");
  if (!dialog) return { focus };
  if (dialog.process.split(":")[0] !== packageName) return { focus, dialogOwner: dialog.process };
  throw errorReportedBy(dialog.kind, dialog.process);
}

export function errorReportedBy(kind: "crash" | "anr", process: string): Failure {
  return kind === "anr"
    ? new Failure("APP_NOT_RESPONDING", `Android says that ${process} is not responding.`)
    : new Failure("APP_CRASHED", `Android says that ${process} has stopped.`);
}

export function foreignDialog(owner: string, consequence: string): Failure {
  return new Failure("DEVICE_UNAVAILABLE", `An error dialog about ${owner}, not about the app, ${consequence}.`, {
    hint: "The device is overloaded or unwell. Dismiss the dialog or reboot it, and run again.",
  });
}

import type { Shell } from "../../device/adb/shell.ts";
import { requireAwake } from "../../device/app.ts";
import { parseErrorDialog } from "../../device/parse/windows.ts";
import { focusedWindow } from "../../device/windows.ts";
import { Failure } from "../../platform/failure.ts";
import type { UiNode, UiTree } from "../../screen/tree.ts";

/** The button that gets Android's "not responding" or "has stopped" dialog out of the way, if one is up. */
export function errorDialogButton(tree: UiTree): UiNode | undefined {
  const nodes = tree.windows.filter(({ packageName }) => packageName === "android").flatMap((window) => window.nodes);
  const button = (name: string): UiNode | undefined =>
    nodes.find(({ resourceId }) => resourceId === `android:id/${name}`);
  return button("aerr_wait") ?? button("aerr_close");
}

export interface Obstruction {
  /** The title of the window that has focus. */
  focus: string | undefined;
  /** The process, not the app's, whose error dialog is in front. */
  dialogOwner?: string;
}

/** Asks what is in the way of the app. Fails for a dark or locked screen, and for the app's own error dialog. */
export async function findObstruction(shell: Shell, packageName: string | undefined): Promise<Obstruction> {
  const [focus] = await Promise.all([focusedWindow(shell), requireAwake(shell)]);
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

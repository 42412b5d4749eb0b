import { keyboardEditsItself } from "../../device/input-method.ts";
import { Failure } from "../../platform/failure.ts";
import { focusedFields } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { AppSession } from "./app-session.ts";

/**
 * Gboard answers a first tap on a field with a tutorial, whose own field takes the keys. As a dialog it hides the app, and
 * then no read succeeds. Gives the failure that says so, if that is what is on the screen.
 */
export async function keyboardExcuse({ device, watch }: AppSession, failure: Failure): Promise<Failure | undefined> {
  const unreadable = failure.code === "UI_SNAPSHOT_FAILED";
  const screen = watch.last?.screen;
  const wasTyping = failure.exitCode === 1 && screen && (screen.keyboard || focusedFields(screen).length > 0);
  if (!unreadable && !wasTyping) return undefined;
  const listed = screen?.tree.windows.some(({ kind, nodes }) => kind === "keyboard" && nodes.some(isOwnField));
  if (!listed && !(await keyboardEditsItself(device))) return undefined;
  const message = `The keyboard shows a text field of its own, as Gboard's "Try out your stylus" does, which takes the keys.`;
  return new Failure("INPUT_UNAVAILABLE", `${message} So this is no verdict on the app: ${failure.message}`, {
    hint: "Close it on the device, and run again. `adb shell settings put secure stylus_handwriting_enabled 0` keeps it away.",
  });
}

/** In landscape a keyboard may fill the display and show a copy of the app's field, which takes no key away. */
function isOwnField({ editable, visible, resourceId }: UiNode): boolean {
  return editable && visible && resourceId !== "android:id/inputExtractEditText";
}

import type { ScreenSample, Toast } from "../../device/screen/sample.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { textTest } from "../../screen/text-match.ts";

/** The toasts that count for a step. */
export interface ToastWindow {
  /** When the last action was sent, or the run began. */
  since: number;
  /** The app under test. The app in front counts too, but not Android's own toasts, such as that of a paste. */
  packageName: string;
}

export function toastsIn({ toasts, foreground }: ScreenSample, { since, packageName }: ToastWindow): Toast[] {
  const senders = [packageName, foreground.packageName];
  return toasts?.heard.filter((toast) => toast.at >= since && senders.includes(toast.packageName)) ?? [];
}

/** The first of them that has the words of the locator's `text` or `label`. */
export function toastSaying(sample: ScreenSample, window: ToastWindow, locator: Locator): Toast | undefined {
  const [words, toasts] = [locator.text ?? locator.label, toastsIn(sample, window)];
  if (words === undefined || toasts.length === 0) return undefined;
  const matches = textTest(words, locator);
  return toasts.find(({ text }) => matches(text));
}

/** Why a toast may have come and not been heard, if it may. */
export function whyUnheard({ toasts }: ScreenSample, { since }: ToastWindow): string | undefined {
  if (!toasts) return "this backend cannot hear toasts";
  return (toasts.missedUntil ?? 0) > since ? "the driver may have missed a toast meanwhile" : undefined;
}

import { BACKENDS, type BackendId } from "../../device/backends/index.ts";
import type { WindowRecord } from "../../device/parse/windows.ts";
import { count } from "../../platform/text.ts";
import { belongsTo, type Screen } from "../../screen/screen.ts";
import type { Secrets } from "../../secrets/secrets.ts";

/** Whether the tree shows every window of the app that can take a touch. */
export interface WindowHierarchy {
  status: "complete" | "incomplete" | "unknown";
  appWindows: Omit<WindowRecord, "visible">[];
  semanticWindowIds: string[];
  diagnostics: { code: string; message: string }[];
  recovery: string[];
}

/** The windows that an app makes for its Activities, dialogs and popups: types 1 to 1999, or their names. */
const APP_WINDOW = /^((BASE_|DRAWN_)?APPLICATION(_(SUB_|ABOVE_SUB_)?PANEL|_ATTACHED_DIALOG)?|1?\d{1,3})$/;

export function hierarchyOf(
  windows: readonly WindowRecord[],
  { tree, packageName }: Screen,
  backend: BackendId,
  secrets: Pick<Secrets, "mask">,
): WindowHierarchy {
  const appWindows = windows
    .filter((window) => window.packageName === packageName && window.visible && window.touchable)
    .filter(({ type }) => type === undefined || APP_WINDOW.test(type))
    .map(({ visible: _, ...window }) => ({ ...window, title: secrets.mask(window.title) }));
  // What lies behind the topmost window that takes focus is out of reach anyway.
  const reachable = appWindows.slice(0, appWindows.findIndex(({ focusable }) => focusable) + 1 || undefined);
  const roots = tree.windows.filter((window) => belongsTo(window, packageName)).length;
  const judged = (status: WindowHierarchy["status"], code?: string, message = ""): WindowHierarchy => ({
    status,
    appWindows,
    semanticWindowIds: status === "complete" ? reachable.map(({ id }) => id) : [],
    diagnostics: code ? [{ code, message }] : [],
    recovery: status === "incomplete" ? ["REOBSERVE", "LAYOUT_INSPECTOR"] : [],
  });
  if (appWindows.length === 0) {
    return judged("unknown", "WINDOW_TOPOLOGY_UNAVAILABLE", "Android lists no window of the app.");
  }
  const { readsEveryWindow } = BACKENDS[backend];
  if (reachable.length > roots) {
    const message = `The app shows ${count(reachable.length, "window")}, and ${backend} reads ${roots} of them.`;
    const code = readsEveryWindow ? "APP_WINDOW_WITHOUT_SEMANTIC_ROOT" : "APP_WINDOW_NOT_ACCESSIBILITY_READABLE";
    return judged("incomplete", code, message);
  }
  return readsEveryWindow
    ? judged("complete")
    : judged("unknown", "SEMANTIC_WINDOW_IDS_UNAVAILABLE", `${backend} reads only the active window.`);
}

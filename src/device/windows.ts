import { Failure } from "../platform/failure.ts";
import { withCoveringWindows } from "../screen/parse-tree.ts";
import type { UiTree, UiWindow } from "../screen/tree.ts";
import type { Shell } from "./adb/shell.ts";
import { rememberingParser } from "./backends/backend.ts";
import { parseDensity, parseDisplaySize, parseFocus, parseWindows, type WindowRecord } from "./parse/windows.ts";

const COVERING: Record<string, UiWindow["kind"]> = {
  INPUT_METHOD: "keyboard",
  2011: "keyboard",
  STATUS_BAR: "system",
  2000: "system",
  // From API 30 a heads-up notification is in this window, and before that in the status bar's.
  NOTIFICATION_SHADE: "system",
  NAVIGATION_BAR: "system",
  2019: "system",
  APPLICATION_OVERLAY: "overlay",
  2038: "overlay",
};

/** An app's popups. One that takes no focus, such as a list of suggestions, is not in a dump. */
const POPUP = /^(APPLICATION(_(SUB_|ABOVE_SUB_)?PANEL|_ATTACHED_DIALOG)?|2|100[0235])$/;

export async function listWindows(shell: Shell): Promise<WindowRecord[]> {
  const wanted = "Window #|mDisplayId=|package=|ty=|fl=|touchable region|rame=|isReadyForDisplay|isVisible=";
  return parseWindows(await shell.grep("dumpsys window windows", wanted));
}

/** The title of the window that has focus. The whole of `dumpsys window` will not do: after an ANR it begins with an old one. */
export async function focusedWindow(shell: Shell, api: number): Promise<string | undefined> {
  const section = api >= 29 ? "displays" : "windows";
  return parseFocus(await shell.grep(`dumpsys window ${section}`, "Display: mDisplayId=|mCurrentFocus="));
}

export async function naturalDisplay(shell: Shell): Promise<UiTree["display"] | undefined> {
  return parseDisplaySize(await shell.run("wm size"));
}

export async function densityOf(shell: Shell): Promise<number> {
  const dpi = parseDensity(await shell.run("wm density"));
  if (!dpi) throw new Failure("COLLECTION_FAILED", "The device does not give its display's density.");
  return dpi;
}

/** The windows that take touches meant for the active one, which belongs to `owner`. */
function windowsOver(windows: readonly WindowRecord[], owner: string | undefined): UiWindow[] {
  const shown = windows.filter(({ visible, touchable }) => visible && touchable);
  // A dialog or a menu with no text field lies above the keyboard.
  const activeAt = shown.findIndex(({ focusable, packageName }) => focusable && packageName === owner);
  return shown.slice(0, activeAt < 0 ? undefined : activeAt).flatMap((window) => {
    const { packageName, bounds, region } = window;
    const kind = coverKind(window);
    return kind && bounds ? [{ kind, packageName, bounds, region, focused: false, nodes: [] }] : [];
  });
}

function coverKind({ type = "", title, focusable }: WindowRecord): UiWindow["kind"] | undefined {
  if (POPUP.test(type) && !focusable) return "app";
  return title.startsWith("Taskbar") ? "system" : COVERING[type];
}

/** For backends that read only the active window: parses it, and lays the keyboard, bars and popups over it. */
export function singleWindowReader(shell: Shell): (xml: string) => Promise<UiTree> {
  const parse = rememberingParser();
  let natural: ReturnType<typeof naturalDisplay> | undefined;
  return async (xml) => {
    natural ??= naturalDisplay(shell);
    const [size, windows] = await Promise.all([natural, listWindows(shell)]);
    const sideways = /<hierarchy[^>]* rotation="[13]"/.test(xml);
    const tree = parse(xml, size && sideways ? { width: size.height, height: size.width } : size);
    return withCoveringWindows(tree, windowsOver(windows, tree.windows[0]?.packageName));
  };
}

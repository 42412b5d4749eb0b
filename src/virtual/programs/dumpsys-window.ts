import type { Device } from "../device.ts";
import type { Activity } from "../system/activity.ts";
import { PHYSICAL, SYSTEM_UI, type Window } from "../ui/display.ts";
import { formatBox } from "../ui/view.ts";

/** By title for System UI, else by kind. Before API 28 a type is printed as its number. */
const WINDOW_TYPES: Record<string, [string, number]> = {
  app: ["BASE_APPLICATION", 1],
  dialog: ["APPLICATION", 2],
  popup: ["APPLICATION_PANEL", 1000],
  keyboard: ["INPUT_METHOD", 2011],
  system: ["SYSTEM_ALERT", 2003],
  PHONE: ["PHONE", 2002],
  APPLICATION_OVERLAY: ["APPLICATION_OVERLAY", 2038],
  StatusBar: ["STATUS_BAR", 2000],
  NavigationBar0: ["NAVIGATION_BAR", 2019],
  NotificationShade: ["NOTIFICATION_SHADE", 2040],
};

const COVER_SCREEN = "SubScreen";

export function recordOf({ hash, startedAs, task, device }: Activity): string {
  return `ActivityRecord{${hash.toString(device.api >= 36 ? 10 : 16)} u0 ${startedAs}${device.api === 33 ? "}" : ""} t${task}}`;
}

function windowName({ activity, kind, title }: Window): string {
  return `Window{${((activity?.hash ?? 0x38f73f0) + title.length + kind.length).toString(16)} u0 ${title}}`;
}

export function focus(device: Device): string[] {
  const window = device.display.frame().active;
  const { top } = device.activities;
  const between = !window || (window.activity !== undefined && window.activity !== top);
  const app = device.api >= 30 ? recordOf(top) : `AppWindowToken{7d2c1e0 token=Token{3b9f7a1 ${recordOf(top)}}}`;
  return [`  mCurrentFocus=${between ? "null" : windowName(window)}`, `  mFocusedApp=${app}`];
}

function windowBlock(window: Window, visible: boolean, { api, display }: Device, displayId = 0): string[] {
  const type =
    WINDOW_TYPES[
      window.type ?? (window.kind === "system" && window.packageName === SYSTEM_UI ? window.title : window.kind)
    ];
  const flags =
    api >= 28
      ? `\n      fl=${window.modal ? "" : "NOT_FOCUSABLE "}HARDWARE_ACCELERATED`
      : ` fl=#${window.modal ? 1000000 : 1000008}`;
  const { left, top, right } = window.root.box;
  // The keyboard's window covers the app; only its touchable region says where the keys are.
  const keyboard = window.kind === "keyboard";
  const frame = formatBox(
    keyboard ? { ...display.content, bottom: display.size.height } : (window.frame ?? window.root.box),
  );
  return [
    `${windowName(window)}:`,
    `    mDisplayId=${displayId} mSession=Session{65e25e8 967:u0a10187}`,
    `    mOwnerUid=${window.activity?.process.uid ?? 1000} package=${window.packageName} appop=NONE`,
    `    mAttrs={(0,0)(fillxfill) ty=${type?.[api >= 28 ? 0 : 1]}${flags}}`,
    `    mViewVisibility=0x${visible ? 0 : 8} mHaveFrame=true mObscured=false`,
    ...(keyboard ? [`    touchable region=SkRegion((${left},${top},${right},${display.size.height}))`] : []),
    ...(window.frame ? [`    touchable region=SkRegion((${left},${top},${right},${window.root.box.bottom}))`] : []),
    `    mHasSurface=${visible} isReadyForDisplay()=${visible}`,
    `    ${api >= 31 ? "Frames: frame" : "mFrame"}=${frame} last=${frame}`,
    `    isOnScreen=${visible}`,
    `    isVisible=${visible}`,
  ];
}

function windows(device: Device): string[] {
  const shown = device.display.frame().windows;
  const blocks = shown.map((window) => windowBlock(window, true, device));
  // A keyboard that is put away keeps its window.
  if (shown[0] && !shown.some(({ kind }) => kind === "keyboard")) {
    const hidden = {
      ...shown[0],
      kind: "keyboard",
      title: "InputMethod",
      packageName: device.input.keyboardPackage,
    } as const;
    blocks.splice(2, 0, windowBlock(hidden, false, device));
  }
  // Another display's windows are listed with the first's, each in its own display's pixels.
  const whole = shown.find(({ kind }) => kind === "app");
  if (whole && device.faults.has("second-display")) {
    const cover = { ...whole, kind: "system", type: "APPLICATION_OVERLAY", title: COVER_SCREEN, modal: false } as const;
    blocks.unshift(windowBlock({ ...cover, packageName: SYSTEM_UI }, true, device, 1));
  }
  const listed = blocks.flatMap(([name, ...lines], at) => [`  Window #${at} ${name}`, ...lines]);
  const state =
    device.api <= 28
      ? [...focus(device), `  mRotation=${device.display.rotation} mAltOrientation=false`]
      : ["  mTopFocusedDisplayId=0"];
  return ["WINDOW MANAGER WINDOWS (dumpsys window windows)", ...listed, "", ...state];
}

function displays(device: Device): string[] {
  const { size, content, rotation } = device.display;
  return [
    "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)",
    ...(device.faults.has("second-display")
      ? ["  Display: mDisplayId=1", ...(device.api >= 29 ? [`  mCurrentFocus=Window{14d88c3 u0 ${COVER_SCREEN}}`] : [])]
      : []),
    "  Display: mDisplayId=0",
    `    init=${PHYSICAL.width}x${PHYSICAL.height} ${PHYSICAL.density}dpi cur=${size.width}x${size.height} app=${size.width}x${content.bottom}`,
    ...(device.api >= 29
      ? [...focus(device), "  DisplayRotation", `    mRotation=${rotation} mDeferredRotationPauseCount=0`]
      : []),
  ];
}

function lastAnr({ systemWindows: { focusAtAnr } }: Device): string[] {
  const saved = ["  Reason: Input dispatching timed out", `  mCurrentFocus=Window{5d1f0b2 u0 ${focusAtAnr}}`];
  return [
    "WINDOW MANAGER LAST ANR (dumpsys window lastanr)",
    ...(focusAtAnr ? saved : ["  <no ANR has occurred since boot>"]),
  ];
}

function policy({ display: { awake, locked } }: Device): string[] {
  return [
    "WINDOW MANAGER POLICY STATE (dumpsys window policy)",
    `    mAwake=${awake}`,
    "    KeyguardServiceDelegate",
    `      showing=${locked}`,
  ];
}

/** `dumpsys window`, whole or one part of it. Undefined for a part that is not simulated. */
export function windowDump(part: string | undefined, device: Device): string[] | undefined {
  if (part === undefined)
    return [...lastAnr(device), "", ...policy(device), "", ...displays(device), "", ...windows(device)];
  return new Map(Object.entries({ windows, displays, policy })).get(part)?.(device);
}

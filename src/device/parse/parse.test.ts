import { describe, expect, test } from "bun:test";
import { parseActivities, parseActivityRecords, parseLauncherEntries, parseStartError } from "./activities.ts";
import { parseDevices } from "./devices.ts";
import { IncidentReader, messageOf, parseLogLine } from "./logcat.ts";
import { parsePackage } from "./package.ts";
import { parseDisplaySize, parseErrorDialog, parseFocus, parseWindows } from "./windows.ts";

test("devices: start-up chatter, CRLF, a serial with spaces and a state of many words", () => {
  const text =
    "* daemon started successfully\r\nList of devices attached\r\nmy phone 2\tdevice\r\nabc\tno permissions (udev); see [x]\r\n\r\n";
  expect(parseDevices(text)).toEqual([
    { serial: "my phone 2", state: "device" },
    { serial: "abc", state: "no permissions" },
  ]);
});

describe("the Activity in front", () => {
  test.each([
    [
      "    mLastPausedActivity: ActivityRecord{1 u0 a.b/.Old t1}\n    mResumedActivity: ActivityRecord{2 u0 a.b/.Main t1}",
      "a.b.Main",
    ],
    [
      "    topResumedActivity=ActivityRecord{1 u0 x.y/.Side} t2}\n  ResumedActivity: ActivityRecord{2 u10 a.b/c.d.Main$Tab} t1}",
      "c.d.Main$Tab",
    ],
    [
      " ResumedActivity:ActivityRecord{1 u0 x.y/.Side t2}\r\n  ResumedActivity: ActivityRecord{2 u0 a.b/.Main t1}\r\n",
      "a.b.Main",
    ],
  ])("%j", (text, activity) => {
    expect(parseActivities(text)).toEqual({ foreground: { packageName: "a.b", activity }, keyguard: false });
  });

  test("may be none, and may lie behind the keyguard", () => {
    expect(parseActivities("  ResumedActivity: null\n    mKeyguardShowing=true")).toEqual({
      foreground: undefined,
      keyguard: true,
    });
  });
});

test("an alias has its own record's target, and not that of a task or of another record", () => {
  const text = [
    "    mActivityComponent=a.b/.Root",
    "    * Hist  #1: ActivityRecord{2d7 u0 a.b/.Icon} t11}",
    "      mActivityComponent=a.b/c.d.Main",
    "    * Hist  #0: ActivityRecord{2d u0 a.b/.Root} t11}",
    "      mActivityComponent=a.b/.Root",
    "      nowVisible=true lastVisibleTime=-2s",
    "    mActivityComponent=x.y/.Home",
    "  ResumedActivity: ActivityRecord{2d7 u0 a.b/.Icon} t11}",
  ].join("\r\n");
  const alias = { packageName: "a.b", activity: "a.b.Icon", target: "c.d.Main" };
  expect(parseActivities(text).foreground).toEqual(alias);
  expect(parseActivityRecords(text)).toEqual([
    { ...alias, inFront: true, visible: false },
    { packageName: "a.b", activity: "a.b.Root", inFront: false, visible: true },
  ]);
});

test("a launcher entry is named by its Activity, and not by its Application", () => {
  const match = (name, target) =>
    `  Activity #0:\n    ActivityInfo:\n      name=${name}\n      taskAffinity=a.b targetActivity=${target} x=y\n      ApplicationInfo:\n        name=a.b.App\n`;
  expect(
    parseLauncherEntries(`2 activities found:\n${match("a.b.M$1", null)}${match("a.b.Icon", "a.b.N")}`, "a.b"),
  ).toEqual([
    { packageName: "a.b", activity: "a.b.M$1" },
    { packageName: "a.b", activity: "a.b.Icon", target: "a.b.N" },
  ]);
  expect(parseLauncherEntries("No activities found\n", "a.b")).toEqual([]);
});

test("am start: a warning is no error, and a link is not echoed", () => {
  expect(
    parseStartError("Warning: Activity not started, its current task has been brought to the front\nStatus: ok"),
  ).toBeUndefined();
  expect(parseStartError("Error: Activity not started, unable to resolve Intent { dat=x://secret/... flg=0x1 }")).toBe(
    "Activity not started, unable to resolve Intent { flg=0x1 }",
  );
  expect(parseStartError("\njava.lang.SecurityException: Permission Denial: starting Intent")).toBe(
    "Permission Denial: starting Intent",
  );
});

test("windows: a touchable region wins over the frame, and flags come as words or bits", () => {
  const text = `  Window #0 Window{a1 u0 InputMethod}:
    mAttrs={(0,0) ty=INPUT_METHOD
      fl=NOT_FOCUSABLE}
    touchable region=SkRegion((0,1500,1080,2000)(100,2000,900,2400))
    mHasSurface=true isReadyForDisplay()=true
    Frames: parent=[0,0][9,9] frame=[0,63][1080,2400]
  Window #1 Window{b2 u0 Chat head}:
    mAttrs=WM.LayoutParams{(0,0) ty=2038 fl=#18 fmt=-3}
    mHasSurface=false isReadyForDisplay()=false
    mFrame=[-5,0][10,20] last=[0,0][0,0]`;
  expect(parseWindows(text)).toMatchObject([
    {
      type: "INPUT_METHOD",
      visible: true,
      touchable: true,
      focusable: false,
      bounds: { left: 0, top: 1500, right: 1080, bottom: 2400 },
    },
    { title: "Chat head", visible: false, touchable: false, bounds: { left: -5, top: 0, right: 10, bottom: 20 } },
  ]);
});

test("focus, error dialogs and an overridden size", () => {
  const title = parseFocus("mCurrentFocus=null\nmCurrentFocus=Window{1 u0 Application Not Responding: a.b:sync}");
  expect(parseErrorDialog(title)).toEqual({ kind: "anr", process: "a.b:sync" });
  expect(parseDisplaySize("Physical size: 1440x3040\nOverride size: 1080x2280")).toEqual({ width: 1080, height: 2280 });
});

describe("a package", () => {
  const dump = (lines) =>
    `Packages:\n  Package [a.b] (1):\n${lines}\n\nHidden system packages:\n  Package [a.b] (2):\n    versionName=old\n    sharedUser=x`;

  test("is read from its live entry", () => {
    const lines =
      "    appId=10190\n    versionCode=7 minSdk=26\n    versionName=1.2 beta\n    requested permissions:\n      android.permission.CAMERA\n      a.b.OWN: restricted=true\n    install permissions:\n      android.permission.INTERNET: granted=true";
    expect(parsePackage(dump(lines), "a.b")).toMatchObject({
      versionName: "1.2 beta",
      versionCode: 7,
      ownUid: 10190,
      permissions: ["android.permission.CAMERA", "a.b.OWN"],
    });
  });

  test("has no uid of its own when it shares one, and is missing when only its data is left", () => {
    expect(parsePackage(dump("    userId=10190\n    sharedUser=SharedUserSetting{x}"), "a.b").ownUid).toBeUndefined();
    expect(parsePackage(dump("    User 0: installed=false"), "a.b")).toBeUndefined();
    expect(parsePackage(dump(""), "a.bc")).toBeUndefined();
  });
});

describe("Logcat", () => {
  const line = (rest) => parseLogLine(`01-02 03:04:05.678 ${rest}`);

  test.each([
    ["10190", 10190],
    ["1010190", 10190],
    ["u0_a7", 10007],
    [" root", undefined],
    ["", undefined],
  ])("the uid column %j", (column, uid) => {
    expect(line(`${column}  4100  4101 I Tag     : hi`)).toEqual({ uid, pid: 4100, level: "I", body: "Tag     : hi" });
  });

  test("a tag may hold a colon, and is never a mere prefix", () => {
    expect(messageOf(line("1 1 I a: b    : text: more"), "a: b")).toBe("text: more");
    expect(messageOf(line("1 1 I ShopSearch: x"), "Shop")).toBeUndefined();
    expect(messageOf(line("1 1 I Shop    :"), "Shop")).toBe("");
  });

  test("interleaved crashes and an ANR keep their own lines and pids", () => {
    const reader = new IncidentReader();
    const incidents = [
      "7 7 E AndroidRuntime: FATAL EXCEPTION: main",
      "8 8 F libc    : Fatal signal 6 (SIGABRT), pid 8 (ample.long.name)",
      "7 7 E AndroidRuntime: Process: a.b:remote, PID: 7",
      "5 5 E ActivityManager: ANR in c.d (c.d/.Main)",
      "9 9 F DEBUG   : pid: 8, tid: 8, name: x  >>> com.example.long.name <<<",
      "5 5 E ActivityManager: PID: 6",
      "9 9 F DEBUG   :       #00 pc 0 libc.so",
    ].map((text) => reader.feed(line(text)));
    expect([...new Set(incidents)].map(({ kind, process, pid, lines }) => [kind, process, pid, lines.length])).toEqual([
      ["java", "a.b:remote", 7, 2],
      ["native", "com.example.long.name", 8, 3],
      ["anr", "c.d", 6, 2],
    ]);
  });
});

import { expect } from "bun:test";
import { APP } from "./conversation-app.ts";

/**
 * What the driver must say, as data. play-conversation.ts explains the steps.
 * In a request, `target: "save"` stands for that node in the last tree, and "x" and "y" for its centre.
 */

const NUMBER = expect.any(Number);
const TEXT = expect.any(String);
const holding = expect.stringContaining;

export const SCREEN = { activity: `${APP}/${APP}.Main`, keyguard: false, pids: ["$app"], width: 1080, height: 2400 };
export const NO_TREE = { activity: SCREEN.activity, keyguard: false, pids: ["$app"] };
export const READ = { op: "read", package: APP };
export const FIRST_READ = { send: READ, gets: { ...SCREEN, after: NUMBER, tree: 1, xml: TEXT } };
const WATCH = { op: "watch", package: APP, everyMs: 17, beatMs: 600_000, forMs: 600_000 };
const FIRST_LOOK = { hears: { event: "look", ...SCREEN, after: "$last", tree: 1, xml: TEXT } };
const SAME = { hears: { event: "same", after: "$last" } };
const AT_ONCE = [0, "x", "y"];
export const TAP = { op: "touch", strokes: [[AT_ONCE]], target: "save" };
export const TAPPED = { done: true, times: [[NUMBER, NUMBER]] };
const BAD = { ok: false, error: "bad-request", sent: false };

const greeting = (api) => ({ protocol: 1, api, pid: NUMBER, waitsForTransitions: api >= 29 });
const withheld = (why, change) => [FIRST_READ, change, { send: TAP, gets: { done: false, why } }, { input: [] }];
const node = (attributes) =>
  expect.stringMatching(new RegExp(`<node ${attributes} drawing-order="\\d+" bounds="[^"]+"></node>`));

/** Played on each of these API levels, which take different calls. */
export const LEVELS = [26, 28, 29, 33, 36];

export const onEveryLevel = (api) => [
  { send: { op: "hello" }, gets: greeting(api) },
  FIRST_READ,
  { app: { title: "Later" } },
  { send: READ, gets: { ...SCREEN, after: 2, tree: 2, xml: holding('text="Later"') } },
  { send: { ...TAP, waitMs: 5000 }, gets: TAPPED },
  { send: { op: "keys", codes: [24] }, gets: {} },
  {
    input: [
      { kind: "tap", id: "save", handled: true },
      { kind: "key", keyCode: 24 },
    ],
  },
  {
    send: { op: "screenshot", maxSide: 480 },
    gets: { format: "png", width: 216, height: 480, data: TEXT, inTransition: false },
  },
  { close: 0 },
];

/** `device` has options for the virtual device. Without `first`, the first line is `ready`. */
export const CASES: Record<string, { device?: object; first?: object; steps: object[] }> = {
  "it says so when another tool holds UiAutomation": {
    device: { faults: ["automation-held"] },
    first: { event: "fatal", error: "taken" },
    steps: [{ ends: 1 }],
  },
  "it says so when it cannot start": {
    device: { faults: ["driver-broken"] },
    first: { event: "fatal", error: "failed" },
    steps: [{ ends: 1 }],
  },

  "a bad request gets an error, sends nothing and stops nothing": {
    steps: [
      { write: "" },
      { write: "secret{", gets: { id: 0, ...BAD } },
      { write: '{"op":"mark"}', gets: { id: 0, ...BAD } },
      { write: '{"id":90,"op":"mark"}\r', gets: { id: 90 } },
      { send: { op: "secret" }, gets: BAD },
      { send: { op: "watch", everyMs: 17 }, gets: BAD },
      { send: { op: "touch", strokes: [] }, gets: BAD },
      { send: { op: "touch", strokes: [[[0, 1, 1]], [[0, "secret", 1]]] }, gets: BAD },
      { send: { op: "touch", strokes: [[[5, 1, 1]]] }, gets: BAD },
      {
        send: {
          op: "touch",
          strokes: [
            [
              [0, 1, 1],
              [20, 1, 1],
              [10, 1, 1],
            ],
          ],
        },
        gets: BAD,
      },
      { send: { op: "keys", codes: [4, "secret"] }, gets: BAD },
      { send: { op: "keys", codes: [-1] }, gets: BAD },
      { send: { op: "type", text: "secret \u00fc" }, gets: BAD },
      { send: { op: "setText" }, gets: BAD },
      { send: { op: "keys", codes: [] }, gets: {} },
      { send: { op: "type", text: "" }, gets: {} },
      { send: { op: "screenshot", maxSide: 0 }, gets: BAD },
      { send: { op: "screenshot", format: "gif" }, gets: BAD },
      FIRST_READ,
      { send: { op: "touch", strokes: [[[0, 1, 1]]], target: { tree: 1, node: 9999 } }, gets: BAD },
      { input: [] },
      { neverSaid: "secret" },
    ],
  },

  "a read gives every window, with these attributes in this order": {
    steps: [
      { app: { title: "a&<>\"'\n\u0001 \u00fc\u{1f600}\u007f" } },
      ...[
        expect.stringMatching(
          /^<hierarchy rotation="0"><node window-id="\d+" window-type="3" window-focused="false" window-bounds="[^"]+" class=/,
        ),
        holding(
          ' window-type="1" window-focused="true" window-bounds="[0,0][1080,2400]" class="android.widget.FrameLayout"',
        ),
        holding(' text="a&amp;&lt;&gt;&quot;\'&#10;&#1; \u00fc\u{1f600}\u007f" '),
        node(
          `class="android.widget.Button" package="${APP}" resource-id="${APP}:id/agree" text="Agree" hint-showing="false" editable="false" enabled="true" visible-to-user="true" clickable="true" focusable="true" checked="false"`,
        ),
        node(
          `class="android.widget.EditText" package="${APP}" resource-id="${APP}:id/name" text="Name" hint="Name" hint-showing="true" editable="true" enabled="true" visible-to-user="true" clickable="true" long-clickable="true" focusable="true"`,
        ),
      ].map((xml) => ({ send: READ, gets: { ...SCREEN, after: NUMBER, tree: 1, xml } })),
    ],
  },
  "a read tells of the processes, the lock screen and the display's turn": {
    steps: [
      { send: { op: "read" }, gets: { ...SCREEN, pids: null, after: 0, tree: 1, xml: TEXT } },
      { send: { op: "read", package: "test.tal" }, gets: { ...SCREEN, pids: [], after: 1, tree: 1, xml: TEXT } },
      { happens: "turn" },
      { send: READ, gets: { ...SCREEN, width: 2400, height: 1080, after: 2, tree: 2, xml: holding('rotation="1"') } },
      { fault: "locked" },
      { send: READ, gets: { ...SCREEN, keyguard: true, width: 2400, height: 1080, after: 3, tree: 3, xml: TEXT } },
    ],
  },
  ...Object.fromEntries(
    [28, 29, 30].map((api) => [
      `an alias goes by its own name on API ${api}`,
      {
        device: { api, faults: ["launcher-alias"] },
        steps: [
          {
            send: READ,
            gets: {
              ...FIRST_READ.gets,
              activity: `${APP}/${APP}.Icon`,
              target: api >= 29 ? SCREEN.activity : undefined,
            },
          },
        ],
      },
    ]),
  ),
  "a window with no root is a problem, not an empty screen": {
    steps: [{ fault: "null-root" }, { send: READ, gets: { ...NO_TREE, after: 0, problem: "no-window" } }, FIRST_READ],
  },
  "a hung app is a problem, its process still counts, and its input is not called unsent": {
    steps: [
      { happens: "hang" },
      { send: READ, gets: { ...NO_TREE, after: 0, problem: "hung" } },
      { send: { op: "touch", strokes: [[[0, 500, 1500]]] }, gets: { ok: false, error: "hung", sent: true } },
    ],
  },

  "a watch sends a tree only when it has changed, and vouches after each request": {
    steps: [
      { send: WATCH, gets: {} },
      FIRST_LOOK,
      { send: { op: "mark" }, gets: {} },
      SAME,
      { app: { title: "Later" } },
      { hears: { event: "look", ...SCREEN, after: 2, tree: 2, xml: holding("Later") } },
      { send: WATCH, gets: {} },
      SAME,
      { silentFor: 150 },
      { send: { ...WATCH, package: "other" }, gets: {} },
      { hears: { event: "look", ...SCREEN, pids: [], after: "$last", tree: 2, xml: TEXT } },
    ],
  },
  "a watch goes on under a finger that rests, if the touch says so": {
    steps: [
      { send: WATCH, gets: {} },
      FIRST_LOOK,
      { send: { op: "touch", strokes: [[0, 10, 600_000].map((ms) => [ms, 9, 900])], lookFromMs: 10 } },
      SAME,
    ],
  },
  "a watch beats while nothing changes": {
    steps: [{ send: { ...WATCH, beatMs: 0 }, gets: {} }, FIRST_LOOK, SAME, SAME, SAME],
  },
  "a watch sends the tree again after a problem": {
    steps: [
      { send: WATCH, gets: {} },
      FIRST_LOOK,
      { fault: "null-root" },
      { hears: { event: "look", ...NO_TREE, after: 1, problem: "no-window" } },
      FIRST_LOOK,
    ],
  },
  "a watch ends with forMs 0, and with hello": {
    steps: [{ ...WATCH, forMs: 0 }, { op: "hello" }].flatMap((stop) => [
      { send: WATCH, gets: {} },
      { hears: { event: "look", ...SCREEN, after: "$last", tree: NUMBER, xml: TEXT } },
      { send: stop, gets: stop.op === "hello" ? greeting(34) : {} },
      { app: { title: stop.op } },
      { silentFor: 150 },
    ]),
  },
  "a watch ends by itself": {
    steps: [
      { send: { ...WATCH, forMs: 1000 }, gets: {} },
      FIRST_LOOK,
      { silentFor: 1100 },
      { app: { title: "Later" } },
      { silentFor: 150 },
    ],
  },

  "gestures arrive as they were planned": {
    steps: [
      FIRST_READ,
      { send: { ...TAP, strokes: [[AT_ONCE, [600, "x", "y"]]] }, gets: TAPPED },
      {
        send: {
          op: "touch",
          strokes: [
            [
              [0, 500, 1800],
              [100, 500, 1600],
              [200, 500, 1400],
            ],
          ],
        },
        gets: TAPPED,
      },
      {
        input: [
          { kind: "longPress", id: "save", handled: true },
          { kind: "swipe", y: 1800, toY: 1400 },
        ],
      },
      {
        send: { ...TAP, strokes: [[AT_ONCE], [AT_ONCE]], gapMs: 60 },
        gets: {
          done: true,
          times: [
            [NUMBER, NUMBER],
            [NUMBER, NUMBER],
          ],
        },
      },
      { send: READ, gets: { ...SCREEN, after: 4, tree: 2, xml: holding("Twice") } },
    ],
  },
  "a stroke may have a second finger, at all of its points or at none": {
    steps: [
      FIRST_READ,
      {
        send: {
          ...TAP,
          strokes: [
            [
              [0, 400, 1500, 600, 1500],
              [50, 300, 1500],
            ],
          ],
        },
        gets: BAD,
      },
      {
        send: {
          ...TAP,
          strokes: [
            [
              [0, 400, 1500, 600, 1500],
              [50, 200, 1500, 800, 1500],
            ],
          ],
        },
        gets: TAPPED,
      },
      { input: [{ kind: "pinch", x: 400, y: 1500, scale: 3 }] },
    ],
  },
  "a target that moved is not touched": { steps: withheld("moved", { app: { gap: 40 } }) },
  "a target that was disabled is not touched": { steps: withheld("changed", { app: { disabled: true } }) },
  "a target that has gone is not touched": { steps: withheld("gone", { app: { present: false } }) },
  "a target under a new dialog is not touched": { steps: withheld("gone", { happens: "dialog" }) },
  "a target with another text is touched only with anyText": {
    steps: [
      ...withheld("changed", { app: { caption: "Delete" } }),
      { send: { ...TAP, anyText: true }, gets: TAPPED },
      { input: [{ kind: "tap", label: "Delete" }] },
    ],
  },
  "a target under a new window is not touched, but the host may choose to": {
    steps: [
      ...withheld("covered", { happens: "popup" }),
      { send: READ, gets: { ...SCREEN, after: 2, tree: 2, xml: TEXT } },
      { send: TAP, gets: TAPPED },
    ],
  },
  "a target may be named in any of the last 64 trees": {
    steps: [
      ...Array.from({ length: 65 }, (_, at) => [
        { app: { title: `${at}` } },
        { send: READ, gets: { ...SCREEN, after: at, tree: at + 1, xml: TEXT } },
      ]).flat(),
      { send: { ...TAP, tree: 1 }, gets: { done: false, why: "forgotten" } },
      { input: [] },
      { send: { ...TAP, tree: 2 }, gets: TAPPED },
    ],
  },
  "a touch and a screenshot wait for a transition, but only as long as they are told": {
    steps: [
      FIRST_READ,
      { happens: "longSlide" },
      { send: { ...TAP, waitMs: 20 }, gets: { done: false, why: "transition" } },
      {
        send: { op: "screenshot", waitMs: 20, maxSide: 24 },
        gets: { format: "png", width: 11, height: 24, data: TEXT, inTransition: true },
      },
      { input: [] },
      { send: { ...TAP, waitMs: 30_000 }, gets: TAPPED },
      { input: [{ kind: "tap", id: "save", moving: false }] },
    ],
  },
  "input that the device denies was not sent": {
    device: { faults: ["vendor-restricted"] },
    steps: [
      FIRST_READ,
      ...[TAP, { op: "keys", codes: [4] }, { op: "type", text: "a" }].map((send) => ({
        send,
        gets: { ok: false, error: "denied", sent: false },
      })),
      { input: [] },
    ],
  },

  "text is typed, deleted and set": {
    steps: [
      FIRST_READ,
      { send: { op: "setText", text: "x" }, gets: { done: false, why: "gone" } },
      { send: { op: "setText", text: "x", target: "save" }, gets: { done: false, why: "not-editable" } },
      { send: { op: "setText", text: "Gr\u00fc\u00dfe \u{1f600}", target: "name" }, gets: { done: true } },
      { field: "Gr\u00fc\u00dfe \u{1f600}" },
      { send: { ...TAP, target: "name", anyText: true }, gets: TAPPED },
      { send: { op: "setText", text: "" }, gets: { done: true } },
      { send: { op: "type", text: 'a %s"\\~bc' }, gets: {} },
      { send: { op: "keys", codes: [67, 67] }, gets: {} },
      { field: 'a %s"\\~' },
      {
        send: READ,
        gets: { ...SCREEN, after: 8, tree: 2, xml: holding('focused="true" selection-start="7" selection-end="7"') },
      },
      { send: { op: "keys", codes: [29], meta: 4096 }, gets: {} },
      { send: { op: "keys", codes: [67] }, gets: {} },
      { field: "" },
    ],
  },
  "a full screenshot is a PNG of the display's size, and a small one is never enlarged": {
    steps: [{}, { maxSide: 5000 }].map((size) => ({
      send: { op: "screenshot", ...size },
      gets: {
        format: "png",
        width: 1080,
        height: 2400,
        data: expect.stringMatching(/^iVBORw0KGgo[\w+/]+=*$/),
        inTransition: false,
      },
    })),
  },
  "a screenshot can be a JPEG": {
    steps: [
      {
        send: { op: "screenshot", maxSide: 600, format: "jpeg" },
        gets: {
          format: "jpeg",
          width: 270,
          height: 600,
          data: expect.stringMatching(/^\/9j\//),
          inTransition: false,
        },
      },
    ],
  },
  "it ends in the middle of a touch when stdin closes, and clicks nothing": {
    steps: [
      FIRST_READ,
      { send: { ...TAP, strokes: [[AT_ONCE, [60_000, "x", "y"]]] } },
      { silentFor: 200 },
      { close: 0 },
      { input: [] },
    ],
  },
};

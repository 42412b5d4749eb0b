import { expect, test } from "bun:test";
import { APP } from "../../test/driver/conversation-app.ts";
import { FIRST_READ, NO_TREE, READ, SCREEN, TAP, TAPPED } from "../../test/driver/conversation-cases.ts";
import { play } from "../../test/driver/play-conversation.ts";
import { until } from "../../test/support/virtual.ts";
import { CANCEL, DOWN, UP } from "./android.ts";
import { javaDriver } from "./java-driver.ts";

// What only the Java driver meets, since the virtual device has no such thing.

const NOTIFICATION = 64;
const TEXT = expect.any(String);

/** Each of `changes` replaces the method of Android with its name, and is given the usual one. */
async function playWith(changes, stepsFor) {
  const made = {};
  const program = javaDriver((android) => {
    made.android = android;
    for (const [name, change] of Object.entries(changes)) {
      const usual = android[name].bind(android);
      android[name] = (...args) => change(usual, ...args);
    }
  });
  const emit = (event) => ({ run: () => made.android.events.write(`${JSON.stringify(event)}\n`) });
  const motions = (actions) => ({ run: () => until(() => Bun.deepEquals(made.android.motions, actions)) });
  await play(program, { steps: typeof stepsFor === "function" ? stepsFor({ emit, motions }) : stepsFor });
}

const appWindow = (screen) => screen.windows.find(({ active }) => active);

function changedScreen(change) {
  return {
    screen(usual) {
      const screen = usual();
      change(appWindow(screen), screen);
      return screen;
    },
  };
}

const problem = (name, more = {}) => ({ send: READ, gets: { ...NO_TREE, after: 0, problem: name, ...more } });

test.concurrent("toasts are reported, and no other event is", () =>
  playWith({}, ({ emit }) => [
    emit({ type: NOTIFICATION, className: "android.app.Notification", package: APP, text: "Mail" }),
    emit({ type: 32, className: "android.widget.Toast", package: APP, text: "A window" }),
    emit({ type: NOTIFICATION }),
    emit({ type: NOTIFICATION, className: "android.widget.Toast$TN", package: APP, text: "Gr\u00fc\u00dfe\n" }),
    emit({ type: NOTIFICATION, className: "android.widget.Toast" }),
    { hears: { event: "toast", package: APP, text: "Gr\u00fc\u00dfe\n" } },
    { hears: { event: "toast", package: "", text: "" } },
  ]));

test.concurrent("it ends after two idle minutes, counted from the last request", () =>
  playWith({}, ({ emit }) => [
    emit({ skipMs: 100_000 }),
    { silentFor: 1100 },
    { send: { op: "mark" }, gets: {} },
    emit({ skipMs: 100_000 }),
    { silentFor: 1100 },
    emit({ skipMs: 20_000 }),
    { hears: { event: "idle" } },
    { ends: 0 },
  ]));

test.concurrent("a finger that is down is cancelled at the end", () =>
  playWith({}, ({ motions }) => [
    {
      send: {
        op: "touch",
        strokes: [
          [
            [0, 9, 900],
            [60_000, 9, 900],
          ],
        ],
      },
    },
    motions([DOWN]),
    { close: 0 },
    motions([DOWN, CANCEL]),
  ]));

test.concurrent("it ends when stdin closes while Android does not answer", () =>
  playWith({ screen: () => new Promise(() => {}) }, [{ send: READ }, { silentFor: 100 }, { close: 0 }]));

test.concurrent("it connects once the last tool has let go", () => {
  let tries = 0;
  return playWith({ connect: (usual) => (++tries < 3 ? { thrown: "already registered!" } : usual()) }, [FIRST_READ]);
});

test.concurrent.each([
  ["the first down", 1, { ok: false, error: "refused", sent: false }],
  ["the first lift", 2, { done: true, times: expect.any(Array) }],
  ["the second down", 3, { ok: false, error: "refused", sent: true }],
])("when Android drops %s of a double tap", (_, dropped, gets) => {
  let count = 0;
  const motion = (usual, ...args) => (++count === dropped ? { delivered: false } : usual(...args));
  return playWith({ motion }, [{ send: { op: "touch", strokes: [[[0, 9, 900]], [[0, 9, 900]]] }, gets }]);
});

test.concurrent("a watch goes on while the app holds a lift", () =>
  playWith({ motion: (usual, ...args) => (args[1] === UP ? new Promise(() => {}) : usual(...args)) }, ({ motions }) => [
    { send: { op: "watch", package: APP, everyMs: 17, beatMs: 600_000, forMs: 600_000 }, gets: {} },
    { hears: { event: "look", ...FIRST_READ.gets } },
    { send: TAP },
    motions([DOWN]),
    { app: { title: "Later" } },
    { hears: { event: "look", ...SCREEN, after: 1, tree: 2, xml: TEXT } },
  ]));

test.concurrent("a field that says no is declined, and one that hangs may yet take the text", () => {
  const set = (text, gets) => ({ send: { op: "setText", text, target: "name" }, gets });
  return playWith({ setText: (_usual, _node, text) => ({ skipMs: text === "slow" ? 5000 : 0 }) }, [
    FIRST_READ,
    set("no", { done: false, why: "declined" }),
    set("slow", { ok: false, error: "hung", sent: true }),
  ]);
});

test.concurrent("hidden methods that a vendor has removed cost only what they tell", () => {
  const removed = () => ({ removed: "a hidden method" });
  return playWith({ topTask: removed, processes: removed, waitForTransitions: removed }, [
    { send: READ, gets: { ...FIRST_READ.gets, activity: null, pids: null } },
    { send: { ...TAP, waitMs: 30_000 }, gets: { ok: false, error: "failed", sent: false } },
    { send: TAP, gets: TAPPED },
  ]);
});

test.concurrent("with no list of windows, the active one is read and touched", () =>
  playWith(
    changedScreen(({ root }, screen) => Object.assign(screen, { windows: [], activeRoot: root })),
    [
      { send: READ, gets: { ...FIRST_READ.gets, xml: expect.stringMatching(/^<hierarchy rotation="0"><node class=/) } },
      { send: TAP, gets: TAPPED },
    ],
  ));

test.concurrent("a keyboard with gaps says so, and a child that has vanished is left out", () =>
  playWith(
    changedScreen((window) =>
      Object.assign(window, { type: 2, gaps: true, root: { ...window.root, children: [null] } }),
    ),
    [
      {
        send: READ,
        gets: {
          ...FIRST_READ.gets,
          xml: expect.stringMatching(/ window-region-rect="false" [^<]*><\/node><\/hierarchy>$/),
        },
      },
    ],
  ));

test.concurrent("a look during which the Activity changes is a problem", () => {
  let asked = 0;
  const topTask = (usual) => (++asked === 1 ? { ...usual(), startedAs: "a/a.B", target: "a/a.B" } : usual());
  return playWith({ topTask }, [problem("changing")]);
});

test.concurrent("an exception in a look is a problem", () =>
  playWith({ screen: () => ({ thrown: "not connected" }) }, [problem("failed")]));

const LEAF = { bounds: "[0,0][1,1]", children: [] };
const nested = (levels) => (levels === 1 ? LEAF : { ...LEAF, children: [nested(levels - 1)] });
const wide = (nodes) => ({ ...LEAF, children: Array(nodes - 1).fill(LEAF) });
const only = (root) => changedScreen((window, screen) => Object.assign(screen, { windows: [{ ...window, root }] }));

test.concurrent.each([
  ["500 levels", nested(500), FIRST_READ],
  ["501 levels", nested(501), problem("too-large")],
  ["20,000 nodes", wide(20_000), FIRST_READ],
  ["20,001 nodes", wide(20_001), problem("too-large")],
])("a tree of %s", (_, root, step) => playWith(only(root), [step]));

test.concurrent("fewer trees are kept when they are large", () => {
  let reads = 0;
  const grow = changedScreen((window) => Object.assign(window, { root: wide(15_000 + ++reads) }));
  const read = (tree) => ({ send: READ, gets: { ...FIRST_READ.gets, tree } });
  const touch = { op: "touch", strokes: [[[0, 9, 900]]], target: { tree: 1, node: 0 } };
  return playWith(grow, [read(1), read(2), read(3), { send: touch, gets: { done: false, why: "forgotten" } }]);
});

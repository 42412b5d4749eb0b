import { expect, test } from "bun:test";
import { readAsset } from "../../src/platform/assets.ts";
import { parseTree } from "../../src/screen/parse-tree.ts";
import { Device } from "../../src/virtual/device.ts";
import { MAIN_CLASS } from "../../src/virtual/driver/driver.ts";
import { Pipe } from "../../src/virtual/pipe.ts";
import { hangUnnoticed } from "../../src/virtual/system/crashes.ts";
import { label } from "../../src/virtual/ui/widgets.ts";
import { until } from "../support/virtual.ts";
import { APP, conversationApp, FIRST_STATE } from "./conversation-app.ts";
import { CASES, LEVELS, onEveryLevel } from "./conversation-cases.ts";

const DEX = "/data/local/tmp/driver.dex";
const PREFIX = "@taphound ";
const LINE_TIMEOUT_MS = 30_000;

/** Plays every case against `program`, which stands where `app_process` does on a virtual device. */
export function testConversations(program) {
  test.concurrent.each(LEVELS)("it reads, touches and takes a picture on API %d", (api) =>
    play(program, { device: { api }, steps: onEveryLevel(api) }),
  );
  test.concurrent.each(Object.keys(CASES))("%s", (name) => play(program, CASES[name]));
}

export async function play(program, { device: options = {}, first = undefined, steps }) {
  // On an emulator, the keyboard's tutorial would take the first tap on a field.
  const device = new Device("VIRTUAL1001", { phone: true, ...options });
  try {
    const talk = await Conversation.start(program, device);
    await talk.hears({
      hears: first ?? {
        event: "ready",
        protocol: 1,
        api: device.api,
        pid: expect.any(Number),
        waitsForTransitions: device.api >= 29,
      },
    });
    // The first key of a step names the method that plays it.
    for (const step of steps) await talk[Object.keys(step)[0]](step);
  } finally {
    device.shutDown();
  }
}

class Conversation {
  state = { ...FIRST_STATE };
  stdin = new Pipe();
  stdout = new Pipe();
  /** Lines that no step has taken yet. */
  unread = [];
  transcript = "";
  lastId = 0;
  lastTree;
  inputsSeen = 0;
  activity;
  exited;

  constructor(readonly device: Device) {}

  static async start(program, device: Device) {
    const talk = new Conversation(device);
    device.files.write(DEX, readAsset("assets/driver.dex"));
    device.packages.preinstall(APP);
    const installed = Object.assign(device.packages.installed.get(APP), { app: conversationApp(talk.state) });
    talk.activity = device.activities.launch(installed, `${APP}.Main`, { extras: {} }).activity;
    await talk.settle();
    const stderr = (bytes) => console.error(Buffer.from(bytes).toString());
    const io = { stdin: talk.stdin, stdout: talk.stdout.write, stderr, signal: device.running, variable: () => DEX };
    talk.exited = program(["/", MAIN_CLASS], io, device);
    talk.exited.catch(() => {});
    void talk.listen();
    return talk;
  }

  /** Sends a request with the next id. `gets` is its whole answer, less the id, the times, `message` and a true `ok`. */
  async send({ send, gets }) {
    const id = ++this.lastId;
    const line = JSON.stringify({ id, ...this.aimed(send) });
    await this.write({
      write: line.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
      gets: gets && { id, ...gets },
    });
  }

  /** Sends a line as it is. */
  async write({ write, gets }) {
    this.stdin.write(`${write}\n`);
    if (gets) this.compare(await this.take((line) => !line.event), { ok: true, ...gets }, write);
  }

  /** The next event is this one. "$last" is the last request's id, and "$app" the app's pid. */
  async hears({ hears }) {
    this.compare(await this.take((line) => line.event), hears, "the next event");
  }

  async silentFor({ silentFor }) {
    await Bun.sleep(silentFor);
    expect(this.unread).toEqual([]);
  }

  neverSaid({ neverSaid }) {
    expect(this.transcript).not.toContain(neverSaid);
  }

  /** Changes the app's state. */
  app({ app }) {
    Object.assign(this.state, app);
    this.device.display.changed();
  }

  fault({ fault }) {
    this.device.inject(fault);
  }

  async happens({ happens }) {
    const { device, activity } = this;
    const effects = {
      dialog: () => activity.confirm("Sure?", "Really?", ["No", "Yes"], () => {}),
      popup: () => Object.assign(activity, { popup: label("tip", "A tip") }),
      hang: () => hangUnnoticed(device, activity.process),
      longSlide: () => Object.assign(device.display, { slide: device.display.animate(12_000) }),
      turn() {
        device.putSetting("system/accelerometer_rotation", "0");
        device.putSetting("system/user_rotation", "1");
      },
    };
    effects[happens]();
    device.display.changed();
    if (happens !== "longSlide") await this.settle();
  }

  /** All that the device has received since the last such step. */
  input({ input }) {
    const received = this.device.events("tap", "longPress", "swipe", "drag", "pinch", "key", "text");
    expect(received.slice(this.inputsSeen)).toMatchObject(input);
    this.inputsSeen = received.length;
  }

  /** The value of the app's field. */
  field({ field }) {
    expect(this.device.truth().fields.name).toBe(field);
  }

  /** Closes stdin. The driver ends with this exit code, and leaves UiAutomation free. */
  async close({ close }) {
    this.stdin.end();
    await this.ends({ ends: close });
    expect(this.device.automation).toBeUndefined();
  }

  async ends({ ends }) {
    expect(await this.exited).toBe(ends);
    expect(this.unread).toEqual([]);
  }

  /** For a player's own cases. */
  run({ run }) {
    return run(this.device);
  }

  private settle() {
    return until(() => !this.device.display.inTransition);
  }

  private async listen() {
    for (let text = await this.stdout.line(); text; text = await this.stdout.line()) {
      this.transcript += text;
      const wellFormed = text.startsWith(PREFIX) && /^[ -~]+\n$/.test(text);
      this.unread.push(wellFormed ? JSON.parse(text.slice(PREFIX.length)) : { event: "a stray line", text });
    }
  }

  private async take(isWanted) {
    const deadline = performance.now() + LINE_TIMEOUT_MS;
    await until(() => this.unread.some(isWanted) || performance.now() > deadline);
    expect(this.unread.some(isWanted), `No line came after:\n${this.transcript.slice(-500)}`).toBe(true);
    const [line] = this.unread.splice(this.unread.findIndex(isWanted), 1);
    if (line.xml) this.lastTree = line;
    return line;
  }

  private compare({ at, from, until: end, message, ...line }, wanted, context) {
    if ("ok" in line) expect(at, context).toBeInteger();
    if ("data" in line) expect(from, context).toBeGreaterThanOrEqual(at);
    if ("after" in line) expect(from, context).toBeWithin(at ?? 0, end + 1);
    if ("error" in line) expect(message, context).toBeString();
    const filled = { ...wanted };
    if (wanted.after === "$last") filled.after = this.lastId;
    if (wanted.pids?.[0] === "$app") filled.pids = [this.activity.process.pid];
    expect(line, context).toEqual(filled);
  }

  /** Puts in the node that `target` names by its id, as the host's parser finds it. `tree` and `anyText` go into it. */
  private aimed({ target, tree, anyText, ...request }) {
    if (typeof target !== "string") return { ...request, target };
    const nodes = parseTree(this.lastTree.xml).windows.flatMap((window) => window.nodes);
    const { order, bounds } = nodes.find(({ resourceId }) => resourceId === `${APP}:id/${target}`);
    const centre = { x: (bounds.left + bounds.right) / 2, y: (bounds.top + bounds.bottom) / 2 };
    const strokes = request.strokes?.map((points) =>
      points.map((point) => point.map((value) => centre[value] ?? value)),
    );
    return { ...request, strokes, target: { tree: tree ?? this.lastTree.tree, node: order, anyText } };
  }
}

import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { DRIVER } from "../../src/virtual/driver/driver.ts";
import { PROGRAMS } from "../../src/virtual/programs/list.ts";
import { startTestDevice } from "../support/virtual.ts";

export const PACKAGE = "io.appium.android.apis";

/** A JVM with Android's framework and the app in it. `java/rig/Control.java` is the other end. */
class Android {
  private readonly jvm;
  private readonly waiting = [];
  private readonly errors: Promise<string>;
  /** Settles when every order so far has been carried out. */
  done: Promise<unknown> = Promise.resolve();
  onEvent = (_event) => {};

  constructor(command: string[]) {
    this.jvm = Bun.spawn(command, { stdio: ["pipe", "pipe", "pipe"] });
    this.errors = this.jvm.stderr.text();
    void this.listen();
  }

  ask(...words) {
    const answer = Promise.withResolvers();
    this.waiting.push(answer);
    this.jvm.stdin.write(`${words.join(" ")}\n`);
    this.jvm.stdin.flush();
    this.done = answer.promise;
    return answer.promise;
  }

  async close() {
    this.onEvent = undefined;
    this.jvm.stdin.end();
    await this.jvm.exited;
    return this.errors;
  }

  private async listen() {
    let other = "";
    for await (const line of createInterface({ input: Readable.fromWeb(this.jvm.stdout) })) {
      const message = line.startsWith("@rig ") && JSON.parse(line.slice(5));
      if (!message) other += line && `${line}\n`;
      else if ("answer" in message) this.waiting.shift().resolve(message.answer);
      else this.onEvent?.(message);
    }
    // JUnit prints what the app has thrown.
    if (!this.onEvent) return;
    console.error(`The JVM has ended.\n${other}${await this.errors}`);
    process.exit(1);
  }
}

const ANDROIDS = new Map();

// A start with `-W` answers once the real Activity has been made. Until then the JVM may not know of the app's process,
// and the driver would report it dead.
for (const name of ["am", "cmd"]) {
  const program = PROGRAMS.get(name);
  PROGRAMS.set(name, async (args, io, device) => {
    const exitCode = await program(args, io, device);
    if (args.includes("-W")) await ANDROIDS.get(device).done;
    return exitCode;
  });
}

const imitation = PROGRAMS.get("app_process");
PROGRAMS.set("app_process", async (args, io, device) => {
  // Until the dex has been pushed, the imitation says what app_process says then.
  if (!device.files.read(io.variable("CLASSPATH"))) return imitation(args, io, device);
  const server = createServer({ noDelay: true });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const pid = device.nextPid();
  void ANDROIDS.get(device).ask("driver", server.address().port, pid);
  const [socket] = await once(server, "connection");
  server.close();
  const closed = new Promise((resolve) => socket.on("error", () => {}).on("close", resolve));
  socket.on("data", io.stdout);
  device.activities.processes.set(DRIVER, { name: DRIVER, pid, uid: 2000, onDeath: () => socket.end() });
  void (async () => {
    for (let bytes = await io.stdin.some(io.signal); bytes; bytes = await io.stdin.some(io.signal)) socket.write(bytes);
  })()
    .catch(() => {})
    .then(() => socket.end());
  await closed;
  if (device.activities.processes.get(DRIVER)?.pid === pid) device.activities.processes.delete(DRIVER);
  return 0;
});

/** A virtual device that has ApiDemos. It keeps adb and the shell; the app's screens and the driver are the JVM's. */
export async function startAndroid(api: number, command: string[]) {
  const android = new Android(command);
  const names = [`${PACKAGE}.ApiDemos`, ...(await android.ask("activities"))];
  const virtual = await startTestDevice({ api });
  const { device } = virtual;
  const { activities, packages } = device;
  ANDROIDS.set(device, android);

  for (const { name, pid } of activities.processes.values()) await android.ask("process", name, pid);
  packages.preinstall(PACKAGE);
  packages.installed.get(PACKAGE).app = {
    packageName: PACKAGE,
    label: "API Demos",
    launchable: true,
    activities: Object.fromEntries(names.map((name) => [name, () => ({ views: () => [] })])),
    filters: Object.fromEntries(names.map((name) => [name, []])),
  };
  device.onEvent = (event) => {
    if (event.kind !== "launch" || event.state !== "COLD") return;
    activities.processes.get(PACKAGE).onDeath = () => android.ask("stop");
    void android.ask("process", PACKAGE, event.pid);
    void android.ask("launch", event.activity);
  };
  android.onEvent = ({ opened }) => {
    if (opened) activities.push(PACKAGE, opened, { extras: {} }, activities.top.task, 0);
    else activities.finish(activities.top);
  };

  return {
    env: virtual.env,
    /** See `java/rig/Truth.java`. */
    truth: () => android.ask("truth"),
    async [Symbol.asyncDispose]() {
      await virtual.close();
      const errors = await android.close();
      if (process.env.RIG_DEBUG) console.error(errors);
    },
  };
}

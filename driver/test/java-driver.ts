import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { DRIVER, MAIN_CLASS } from "../../src/virtual/driver/driver.ts";
import { Killed } from "../../src/virtual/timing.ts";
import { classPath, javaFiles, QUICK_JVM, tool } from "../tools.ts";
import { Android } from "./android.ts";
import { BUILT, compiled } from "./built.ts";

// What needs no stand-in, such as org.json and Rect, is Android's own.
const REAL = tool("android-26.jar");
const STAND_INS = compiled("stand-ins", javaFiles("test/stand-ins"), [REAL]);

/** The very classes that the dex is made of, on a JVM, as a program of the virtual device. */
export function javaDriver(prepare = (_android: Android) => {}) {
  return async (_args, io, device) => {
    const life = new AbortController();
    const android = new Android(device, life.signal);
    prepare(android);
    const bridge = await serve(android);
    const pid = device.nextPid();
    const settings = [`-Dport=${bridge.address().port}`, `-Dapi=${device.api}`, `-Dpid=${pid}`];
    const path = classPath(BUILT.classes, STAND_INS, REAL);
    const jvm = Bun.spawn(["java", ...QUICK_JVM, ...settings, "-cp", path, MAIN_CLASS], {
      stdio: ["pipe", "pipe", "pipe"],
      signal: AbortSignal.any([io.signal, life.signal]),
      killSignal: "SIGKILL",
    });
    const { processes } = device.activities;
    const process = { name: DRIVER, pid, uid: 2000, onDeath: () => life.abort() };
    processes.set(DRIVER, process);
    void feed(io.stdin, jvm.stdin, life.signal).catch(() => {});
    const [exitCode] = await Promise.all([jvm.exited, drain(jvm.stdout, io.stdout), drain(jvm.stderr, io.stderr)]);
    if (processes.get(DRIVER) === process) processes.delete(DRIVER);
    life.abort();
    bridge.close();
    return exitCode;
  };
}

async function serve(android: Android) {
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => {});
    const calls = createInterface({ input: socket }).on("error", () => {});
    calls.on("line", async (line) => {
      const [name, ...args] = JSON.parse(line);
      try {
        socket.write(`${JSON.stringify(await android[name](...args))}\n`);
      } catch (error) {
        if (!(error instanceof Killed)) throw error;
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function feed(pipe, stdin, signal: AbortSignal) {
  for (let bytes = await pipe.some(signal); bytes; bytes = await pipe.some(signal)) {
    stdin.write(bytes);
    await stdin.flush();
  }
  await stdin.end();
}

async function drain(stream, write) {
  for await (const bytes of stream) write(bytes);
}

// Android's shell is mksh. The virtual device has a shell of our own making, so the scripts also run under the real one.
import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BASE_ENV, tempFolder } from "../../../test/support/cli.ts";
import { until } from "../../../test/support/virtual.ts";
import { isAlive } from "../../platform/process-identity.ts";
import { warmScript } from "../backends/resident/helper.ts";
import { ScreenVideo } from "../video.ts";
import { Adb } from "./adb.ts";
import { startDeviceProcess } from "./device-process.ts";
import { Shell, shellLine } from "./shell.ts";

/** An adb whose `shell -T [SCRIPT]` is mksh on this machine, and an `am` that notes its arguments. */
function mkshDevice() {
  const folder = tempFolder();
  const program = (name, body) => chmodSync(folder.write(name, `#!/bin/sh\n${body}\n`), 0o755);
  program("adb", 'cd "$FOLDER"; [ $# = 2 ] && exec mksh; exec mksh -c "$3"');
  program("am", 'echo "$@" >>am.log');
  program("forever", "echo $$; exec sleep 600");
  const env = { ...BASE_ENV, FOLDER: folder.path, PATH: `${folder.path}:${BASE_ENV.PATH}` };
  const adb = new Adb({ env, root: folder.path });
  const shell = new Shell(adb);
  const log = join(folder.path, "am.log");
  return {
    adb,
    shell,
    program,
    folder: folder.path,
    stops: () => (existsSync(log) ? readFileSync(log, "utf8") : ""),
    [Symbol.asyncDispose]: () => shell.close().then(folder[Symbol.dispose]),
  };
}

describe.concurrent.skipIf(!Bun.which("mksh"))("under mksh", () => {
  test.each(["-n", "a\\nb\\c", "'\"$HOME`id` *", "two\n\nlines", "ünï 😀 \t", "a=b", "~", "{a,b}", "!x #y", ""])(
    "the word %j comes back as it was sent",
    async (word) => {
      await using device = mkshDevice();
      expect(await device.shell.run(shellLine("printf", "%s", word))).toBe(word);
    },
  );

  test("a bad exit code fails with the device's message, unless it is allowed, and the session goes on", async () => {
    await using device = mkshDevice();
    const { shell } = device;
    device.program("refuse", "printf 'Exception: no\\n\\tat Some.frame\\n' >&2; exit 255");
    const failure = {
      code: "DEVICE_UNAVAILABLE",
      message: "`refuse put` failed on the device (exit 255): Exception: no",
    };
    await expect(shell.run("refuse put secret")).rejects.toMatchObject(failure);
    await expect(shell.run("no-such-program")).rejects.toThrow("exit 127");
    expect(await shell.run("echo fine; exit 3", { okExits: [3] })).toBe("fine");
    expect(await shell.attempt("cat; false")).toEqual({ output: "", exitCode: 1 });
  });

  test("grep gives the lines that match, and takes none for an answer", async () => {
    await using device = mkshDevice();
    expect(await device.shell.grep("printf 'a\\nb\\nc\\n'", "a|c")).toBe("a\nc");
    expect(await device.shell.grep("echo a", "b")).toBe("");
  });

  test("a command that does not end fails alone, and the device is not lost", async () => {
    await using device = mkshDevice();
    await expect(device.shell.attempt("forever", 100)).rejects.toThrow("`adb shell forever` did not answer in 0.1 s");
    expect(await device.shell.run("echo fine")).toBe("fine");
  });

  test("a lone program runs in the session's subshell, with no second fork", async () => {
    await using device = mkshDevice();
    device.program("parent", "echo $PPID");
    expect(await device.shell.run("parent")).toBe(await device.shell.run("echo $$"));
  });

  test("a device process gives its output, and tells when it has ended", async () => {
    await using device = mkshDevice();
    const lines = [];
    device.program("talk", "echo out; echo err >&2");
    const running = startDeviceProcess(device.adb, "talk", (line) => lines.push(line));
    await running.ended;
    await running.stop();
    expect(lines).toEqual(["out", "err"]);
  });

  test.each(["its stdin closes", "adb hangs up"])("a device process cleans up and ends when %s", async (cause) => {
    await using device = mkshDevice();
    const start = device.adb.start.bind(device.adb);
    let child;
    device.adb.start = (args) => (child = start(args));
    let pid;
    startDeviceProcess(device.adb, "forever", (line) => (pid = Number(line)), "am force-stop helper");
    await until(() => pid);
    if (cause === "adb hangs up") process.kill(child.pid, "SIGHUP");
    else child.closeStdin();
    await until(() => !isAlive({ pid }));
    expect(device.stops()).toStartWith("force-stop helper\n");
  });

  test("a video goes on in a new part when screenrecord ends, and leaves no file", async () => {
    await using device = mkshDevice();
    // Like Android's, it takes SIGINT although its shell ignores that for a job. The first ends by itself.
    device.program(
      "screenrecord",
      `exec '${process.execPath}' -e 'const fs = require("fs"), end = () => { fs.appendFileSync(process.argv[1], "moov"); process.exit(); };
      process.on("SIGINT", end); setTimeout(end, fs.existsSync("ran") ? 60000 : 1500); fs.appendFileSync("ran", "x"); fs.writeFileSync(process.argv[1], "ftyp");' "$3"`,
    );
    const [start, call] = [device.adb.start.bind(device.adb), device.adb.call.bind(device.adb)];
    const here = (word) => word.replaceAll("/data/local/tmp", device.folder);
    device.adb.start = (args) => start(args.map(here));
    device.adb.call = ([, ...command]) => call(["shell", "-T", here(command.join(" "))]);
    await using video = new ScreenVideo(device);
    await video.start();
    await until(() => readFileSync(join(device.folder, "ran"), "utf8") === "xx");
    const { parts, problems } = await video.finish();
    expect(problems).toEqual([]);
    expect(parts.map(({ mp4 }) => String(mp4))).toEqual(["ftypmoov", "ftypmoov"]);
    expect(parts[0].until).toBeLessThanOrEqual(parts[1].from);
    expect(readdirSync(device.folder).filter((name) => name.endsWith(".mp4"))).toEqual([]);
  });

  test("a device with no encoder says why there is no video", async () => {
    await using device = mkshDevice();
    device.program("screenrecord", "echo 'ERROR: unable to create video/avc codec instance' >&2; exit 1");
    await using video = new ScreenVideo(device);
    await expect(video.start()).rejects.toThrow("screenrecord did not start (ERROR: unable to create video/avc");
    expect(await video.finish()).toMatchObject({ parts: [], problems: [{ code: "COLLECTION_FAILED" }] });
  });

  test("a warm helper runs while its lease is renewed, and is stopped when it is not", async () => {
    await using device = mkshDevice();
    // The watchdog sleeps until the test lets it go on. Some builds of mksh have a `sleep` of their own, hence "./sleep".
    device.program("sleep", "echo >asleep; until rm tick 2>/dev/null; do /bin/sleep 0.01; done");
    device.program("helper", "until [ -f am.log ]; do /bin/sleep 0.01; done");
    const nextMinute = (first) => device.shell.run(`until rm asleep; do /bin/sleep 0.01; done; ${first}; echo >tick`);
    const child = device.adb.start(["shell", "-T", warmScript("helper", "lease").replace(/\bsleep/, "./sleep")]);
    await nextMinute("echo >lease");
    await nextMinute(`[ -f am.log ] && exit 1`);
    await child.exited;
    expect(device.stops()).toMatch(/^force-stop com\.callstack\S+\n$/);
  });

  test("a warm helper is stopped when adb hangs up", async () => {
    await using device = mkshDevice();
    const child = device.adb.start(["shell", "-T", warmScript("forever", "lease")]);
    const pid = Number(Buffer.from((await child.stdout.getReader().read()).value));
    process.kill(child.pid, "SIGHUP");
    await until(() => !isAlive({ pid }));
    expect(device.stops()).toStartWith("force-stop com.callstack");
  });
});

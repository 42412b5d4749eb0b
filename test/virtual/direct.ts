import { Device } from "../../src/virtual/device.ts";
import { Pipe } from "../../src/virtual/pipe.ts";
import { Shell } from "../../src/virtual/shell/shell.ts";
import { flatten, textOf } from "../../src/virtual/ui/view.ts";
import { SHOP, until } from "../support/virtual.ts";

/** A device driven through its shell, without adb in between. Only with `handwriting` does Gboard show its tutorial. */
export function directDevice({ handwriting = false, ...options } = {}) {
  const device = new Device("emulator-5554", options);
  if (!handwriting) device.settings.set("secure/stylus_handwriting_enabled", "0");

  async function run(source, stdin = "") {
    const output = new Pipe();
    const io = {
      stdin: Pipe.of(stdin),
      stdout: output.write,
      stderr: output.write,
      terminal: output.write,
      signal: device.running,
    };
    const status = await new Shell(device, new AbortController()).main(source, io);
    output.end();
    const bytes = await output.all();
    return { status, bytes, output: bytes.toString() };
  }

  const sh = async (source) => (await run(source)).output;
  const find = (name) =>
    flatten(device.display.frame().active.root).find(
      ({ view, shown }) => shown && (view.id === name || textOf(view) === name),
    );

  /** The centre of a view, once it is there and at rest. */
  async function centre(name) {
    await until(() => find(name) && !find(name).moving);
    const { left, top, right, bottom } = find(name).shown;
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  async function tap(...names) {
    for (const name of names) {
      const { x, y } = await centre(name);
      await sh(`input tap ${x} ${y}`);
    }
  }

  async function open(...names) {
    await sh(`am start -W -n ${SHOP}/.SplashActivity`);
    await tap(...names);
  }

  return { device, run, sh, find, centre, tap, open, [Symbol.dispose]: () => device.shutDown() };
}

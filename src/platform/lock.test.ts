import { expect, test } from "bun:test";
import { join } from "node:path";
import { tempFolder } from "../../test/support/cli.ts";
import { acquireLock } from "./lock.ts";

const options = { label: "first", timeoutMs: 0, busy: ({ label, pid }) => new Error(`held by ${label}, ${pid}`) };

/** Runs `code` in another process, where `take()` waits for the lock. */
function inProcess(folder, code) {
  const prelude = `import { acquireLock } from ${JSON.stringify(join(import.meta.dir, "lock.ts"))};
    const take = () => acquireLock(${JSON.stringify(folder)}, { label: "child", timeoutMs: 60000 });`;
  return Bun.spawn([process.execPath, "-e", prelude + code], { cwd: folder, stdin: "pipe" });
}

test("a lock has one holder at a time, inside one process too", async () => {
  using folder = tempFolder();
  const release = await acquireLock(folder.path, options);
  await expect(acquireLock(folder.path, options)).rejects.toThrow(`held by first, ${process.pid}`);
  // A refused try must not have loosened the holder's lock.
  const other = inProcess(folder.path, "await acquireLock('.', { timeoutMs: 0, busy: () => process.exit(7) })");
  expect(await other.exited).toBe(7);
  release();
  (await acquireLock(folder.path, options))();
});

test("a lock dies with its holder, even if a live process has that pid", async () => {
  using folder = tempFolder();
  const child = inProcess(folder.path, "globalThis.held = await take(); console.log('held'); await Bun.stdin.text();");
  await child.stdout.getReader().read();
  await expect(acquireLock(folder.path, options)).rejects.toThrow(`held by child, ${child.pid}`);
  child.kill("SIGKILL");
  await child.exited;
  folder.write("holder", `${process.pid} child`);
  (await acquireLock(folder.path, { ...options, timeoutMs: 10_000 }))();
});

test("processes that compete lose no update", async () => {
  using folder = tempFolder({ count: "0" });
  const code = `for (let i = 0; i < 10; i++) {
    const release = await take();
    const count = Number(await Bun.file("count").text());
    await Bun.sleep(2);
    await Bun.write("count", String(count + 1));
    release();
  }`;
  await Promise.all([1, 2, 3, 4].map(() => inProcess(folder.path, code).exited));
  expect(await Bun.file(join(folder.path, "count")).text()).toBe("40");
});

test("one who can only read the lock and one who can write it keep each other out", async () => {
  using folder = tempFolder();
  const reader = { ...options, readOnly: true };
  const releaseWriter = await acquireLock(folder.path, options);
  await expect(acquireLock(folder.path, reader)).rejects.toThrow("held by first");
  releaseWriter();
  const releaseReader = await acquireLock(folder.path, reader);
  await expect(acquireLock(folder.path, options)).rejects.toThrow("held by taphound, unknown");
  releaseReader();
});

import { expect, test } from "bun:test";
import { identityOf, isAlive } from "./process-identity.ts";

test("a process is alive until it ends", async () => {
  const child = Bun.spawn([process.execPath, "-e", "await Bun.stdin.text()"], { stdin: "pipe" });
  const identity = identityOf(child.pid);
  expect(isAlive(identity)).toBe(true);
  child.kill("SIGKILL");
  await child.exited;
  expect(isAlive(identity)).toBe(false);
});

test.skipIf(!Bun.which("ps") && !Bun.which("powershell"))(
  "without /proc, a later process with the same pid is told apart",
  () => {
    const { pid } = process;
    expect(isAlive({ pid, started: `@${Date.now()}` })).toBe(true);
    expect(isAlive({ pid, started: `@${Math.round(performance.timeOrigin) - 60_000}` })).toBe(false);
  },
);

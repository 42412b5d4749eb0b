import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { deviceFolders } from "../../src/device/lock.ts";
import { acquireLock } from "../../src/platform/lock.ts";
import { taphoundJson } from "../support/cli.ts";
import { startTestDevice, until } from "../support/virtual.ts";
import { click, connect, expectImage, shop, shows } from "./support.ts";

test.concurrent("a failed verify sends its screenshot in a form that every client shows, and observe sends one when asked", async () => {
  await using virtual = await startTestDevice();
  using project = shop([click("open_cart", shows("Not there", 300))]);
  await using mcp = await connect(project.path, { env: virtual.env });
  expect(await mcp.call("doctor")).toMatchObject({ ok: true, status: "passed", deviceSerial: virtual.device.serial });
  const failed = await mcp.result("verify", { journey: "journey.json" });
  const verdict = JSON.parse(failed.content[0].text);
  expect([failed.isError, failed.structuredContent, verdict.exitCode]).toEqual([false, undefined, 1]);
  expectImage(failed);
  const [plain, pictured] = await Promise.all([mcp.result("observe"), mcp.result("observe", { screenshot: true })]);
  expect(plain).toMatchObject({ isError: false, content: [{ type: "text" }] });
  expectImage(pictured);
  const run = await mcp.call("run", { capability: "taphound.verify", input: { journey: "journey.json" } });
  expect(run).toMatchObject({
    ok: false,
    exitCode: 1,
    error: { type: "backend_failed", code: "EXPECT_ELEMENT_FAILED" },
  });
  const inspected = await taphoundJson(["inspect", dirname(verdict.reportPath)]);
  expect(inspected).toMatchObject({ ok: true, data: { capability: "taphound.verify", status: "failed" } });
});

test.concurrent("--full-answers gives a program the whole answer, and an error for a failed verify", async () => {
  await using virtual = await startTestDevice();
  using project = shop([click("open_cart", shows("Not there", 300))]);
  await using mcp = await connect(project.path, { env: virtual.env, flags: ["--full-answers"] });
  expect(await mcp.result("verify", { journey: "journey.json" })).toMatchObject({
    isError: true,
    structuredContent: { exitCode: 1, report: { steps: [{ status: "failed" }] } },
  });
});

test.concurrent.each([
  ["the call is cancelled", (_, cancel) => cancel.abort()],
  ["the client goes away", (mcp) => mcp.client.close()],
])("the device is freed and left as it was when %s", async (_, leave) => {
  await using virtual = await startTestDevice();
  using project = shop([click("open_cart", shows("Not there", 600_000))]);
  await using mcp = await connect(project.path, { env: virtual.env });
  const [{ path }] = deviceFolders(virtual.env, virtual.device.serial);
  const takeLock = (timeoutMs) =>
    acquireLock(join(path, "lock"), { label: "test", timeoutMs, busy: () => new Error("busy") });
  const cancel = new AbortController();
  const call = mcp.call("verify", { journey: "journey.json" }, { signal: cancel.signal }).catch(() => {});
  await until(() => virtual.device.events("tap").length === 1);
  await expect(takeLock(0)).rejects.toThrow("busy");
  await leave(mcp, cancel);
  await call;
  (await takeLock(60_000))();
  expect(virtual.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
});

import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startTestDevice } from "../support/virtual.ts";
import { many, passing, projectOf } from "./support.ts";

setDefaultTimeout(90_000);

const taps = (virtual) => virtual.devices.flatMap((device) => device.events("tap")).length;
const dropped = ({ report }) => report.devices.filter((device) => device.dropped).map(({ serial }) => serial);

/** Strikes at the first device's first event of a kind. */
function strike(virtual, kind, fault) {
  virtual.device.onEvent = (event) => {
    if (event.kind !== kind) return;
    virtual.device.onEvent = undefined;
    queueMicrotask(() => virtual.device.inject(fault));
  };
}

test.concurrent("a Journey whose device is pulled after a tap is not run again", async () => {
  await using virtual = await startTestDevice({ devices: 2 });
  using project = projectOf(many(5));
  strike(virtual, "tap", "unplugged");
  const answer = await project.run(["suite", "--all-devices"], virtual.env);
  expect(answer).toMatchObject({ exitCode: 3, failure: { code: "DEVICE_UNAVAILABLE" } });
  expect(answer.report.counts).toMatchObject({ total: 5, passed: 4, error: 1 });
  expect(taps(virtual)).toBe(5);
  expect(dropped(answer)).toEqual([virtual.device.serial]);
});

test.concurrent("under --retries it is, on another device, and the pass is flaky", async () => {
  await using virtual = await startTestDevice({ devices: 2 });
  using project = projectOf(many(4));
  strike(virtual, "tap", "offline");
  const serials = virtual.devices.map(({ serial }) => serial);
  const answer = await project.run(
    ["suite", "--retries", "1", ...serials.flatMap((serial) => ["--device", serial])],
    virtual.env,
  );
  expect(answer).toMatchObject({ status: "flaky", exitCode: 0, report: { counts: { passed: 3, flaky: 1 } } });
  const { runs } = answer.report.results.find(({ status }) => status === "flaky");
  expect(runs.map(({ deviceSerial }) => deviceSerial)).toEqual(serials);
});

test.concurrent("a Journey that had not acted is handed back, and passes cleanly", async () => {
  await using virtual = await startTestDevice({ devices: 2 });
  using project = projectOf(many(4));
  strike(virtual, "launch", "unplugged");
  const answer = await project.run(["suite", "--all-devices"], virtual.env);
  expect(answer).toMatchObject({ status: "passed", report: { counts: { passed: 4 } } });
  expect(taps(virtual)).toBe(4);
  expect(dropped(answer)).toEqual([virtual.device.serial]);
});

test.concurrent("a device that lacks the app fails no Journey", async () => {
  await using virtual = await startTestDevice({ devices: [{ faults: ["app-missing"] }, {}] });
  using project = projectOf(many(4));
  const answer = await project.run(["suite", "--all-devices"], virtual.env);
  expect(answer).toMatchObject({ status: "passed", report: { counts: { passed: 4 } } });
  expect(answer.report.devices[0].dropped.code).toBe("APP_NOT_INSTALLED");
});

test.concurrent("when the last device goes, what is left is an error and not a skip", async () => {
  await using virtual = await startTestDevice({ faults: ["unplugged:2"] });
  using project = projectOf(many(4));
  const answer = await project.run(["suite", "--junit", "junit.xml"], virtual.env);
  expect(answer).toMatchObject({ exitCode: 3, report: { counts: { passed: 1, error: 1, notRun: 2 } } });
  expect(readFileSync(answer.junitPath, "utf8")).toMatch(/errors="3" .*skipped="0"/);
});

test.concurrent("with several devices and none named, none is touched", async () => {
  await using virtual = await startTestDevice({ devices: 2 });
  using project = projectOf(many(1));
  const answer = await project.run(["suite"], virtual.env);
  expect(answer).toMatchObject({ exitCode: 3, report: { counts: { notRun: 1 } } });
  expect(answer.failure.hint).toContain("--all-devices");
  for (const device of virtual.devices) {
    expect(answer.failure.message).toContain(device.serial);
    expect(device.events("launch")).toEqual([]);
  }
});

test.concurrent("a device behind `adb connect`, on a server named by ADB_SERVER_SOCKET", async () => {
  const serial = "127.0.0.1:5561";
  await using virtual = await startTestDevice({ devices: [{}, { serial, phone: true, needsConnect: true }] });
  using project = projectOf(many(1));
  const { ANDROID_ADB_SERVER_PORT: port, ...rest } = virtual.env;
  const env = { ...rest, ADB_SERVER_SOCKET: `tcp:127.0.0.1:${port}` };
  expect((await project.run(["suite", "--device", serial], env)).failure.hint).toContain("adb connect");
  await virtual.adb("connect", serial);
  expect((await project.run(["suite", "--device", serial], env)).status).toBe("passed");
  expect(virtual.devices.map((device) => device.events("tap").length)).toEqual([0, 1]);
});

test.concurrent("only a Journey with version 1 evidence is read with the slow backend", async () => {
  await using virtual = await startTestDevice();
  const evidence = { version: 1, semanticSha256: "0".repeat(64) };
  const unmet = { action: "group", when: { locator: { text: "Never" } } };
  const old = { action: "click", locator: { text: "Cart", index: 0, evidence } };
  using project = projectOf({ ...many(1), old: passing("Old", { steps: [{ ...unmet, steps: [old] }] }) });
  const { directory, report } = await project.run(["suite"], virtual.env);
  const reports = report.results.map(({ runs }) =>
    readFileSync(join(directory, runs[0].directory, "report.json"), "utf8"),
  );
  expect(reports.map((text) => JSON.parse(text).environment.uiBackend.id)).toEqual(["driver", "system-uiautomator"]);
});

test.concurrent("a device that adb reaches in two ways is used once", async () => {
  const serials = ["USB1", "phone.invalid:5555", "other.invalid:5555"];
  await using virtual = await startTestDevice({ devices: serials.map((serial) => ({ serial })) });
  virtual.devices[1].files = virtual.devices[0].files;
  using project = projectOf(many(2));
  const { exitCode, report } = await project.run(["suite", "--all-devices"], virtual.env);
  expect([exitCode, ...report.devices.map(({ serial }) => serial)]).toEqual([0, serials[0], serials[2]]);
  const left = virtual.devices.flatMap(({ files }) => files.list("/data/local/tmp"));
  expect(left.filter((name) => !name.endsWith(".dex"))).toEqual([]);
});

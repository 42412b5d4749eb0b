import { expect, test } from "bun:test";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { readHelperApk } from "../../src/platform/assets.ts";
import { HELPER } from "../../src/virtual/helper/helper.ts";
import { startTestDevice, until } from "../support/virtual.ts";
import { directDevice } from "./direct.ts";

const it = test.concurrent;

async function startHelper(options = {}) {
  const direct = directDevice(options);
  direct.device.packages.install([Buffer.from(readHelperApk())], []);
  const ended = direct.sh(`am instrument -w -e sessionPort 7000 ${HELPER}/.SnapshotInstrumentation`);
  const port = await direct.device.forwards.add("tcp:0", "tcp:7000");
  function request(command, payload) {
    const socket = connect(port, "127.0.0.1");
    socket.write(`${command} r1 ${payload ? Buffer.from(JSON.stringify(payload)).toString("base64") : ""}\n`);
    return socket;
  }
  return { ...direct, ended, request, send: (command, payload) => text(request(command, payload)) };
}

it("the helper reads every window, fills any text and holds UiAutomation until it quits", async () => {
  using helper = await startHelper();
  await helper.open("open_note");
  const value = `Zoë 🙂 <"'>`;
  expect(await helper.send("input", { kind: "fill", x: 5, y: 5, text: value })).toContain("injected=false");
  await helper.send("input", { kind: "fill", ...(await helper.centre("note_field")), text: value });
  await until(() => helper.device.display.keyboard.up);
  const [header, body] = (await helper.send("snapshot")).split("\n\n");
  expect(header).toContain(`byteLength=${Buffer.byteLength(body)}`);
  expect(body.match(/(?<=window-type=")\d/g)).toEqual(["3", "3", "2", "1"]);
  expect(body).toContain('window-region-rect="true"');
  expect(body).toContain('text="Zoë 🙂 &lt;&quot;&apos;&gt;"');
  expect((await helper.run("uiautomator dump")).status).toBe(137);
  await helper.send("quit");
  expect(await helper.ended).toMatch(/sessionEnded=true\nINSTRUMENTATION_CODE: 0\n$/);
  expect(await helper.sh("uiautomator dump /dev/tty")).toContain(`text='Zoë &#128578; &lt;"&apos;&gt;'`);
});

it("the helper survives bad requests, but not a client that hangs up", async () => {
  using helper = await startHelper();
  expect(await helper.send("ping")).toContain("message=unknown session command");
  expect(await helper.send("input")).toContain("errorType=org.json.JSONException");
  await helper.open("open_player");
  await helper.centre("Pause");
  helper.request("snapshot").end();
  expect(await helper.ended).toContain("Broken pipe");
});

it("the helper fails a snapshot, and dies on a tap, when another tool holds UiAutomation", async () => {
  using helper = await startHelper({ faults: ["automation-held"] });
  expect(await helper.send("snapshot-immediate")).toContain("already registered!");
  expect(await helper.send("input", { kind: "tap", x: 1, y: 1 })).toBe("");
  await until(() => !helper.device.truth().helperRunning);
  expect(helper.device.events("tap")).toEqual([]);
});

it("Appium serves the page source for as long as its session lasts", async () => {
  await using virtual = await startTestDevice({ appium: true });
  const call = async (method, path, body) =>
    (await (await fetch(virtual.appium.url + path, { method, body: JSON.stringify(body) })).json()).value;
  const alwaysMatch = {
    "appium:automationName": "UiAutomator2",
    "appium:udid": virtual.device.serial,
    "appium:adbPort": virtual.port,
  };
  const { sessionId } = await call("POST", "/session", { capabilities: { alwaysMatch } });
  expect(await call("GET", `/session/${sessionId}/source`)).toMatch(
    /\n +<android.widget.TextView index="0" text="Shop"/,
  );
  expect(virtual.device.truth().automation).toBe("appium");
  await call("DELETE", `/session/${sessionId}`);
  expect(virtual.device.truth().automation).toBeUndefined();
  expect((await call("GET", `/session/${sessionId}/source`)).error).toBe("invalid session id");
});

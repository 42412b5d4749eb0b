import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import * as v from "valibot";
import { LOOPBACK, listenOnLoopback } from "./adb/wire.ts";
import type { Device } from "./device.ts";
import { appiumXml } from "./ui/xml.ts";

export interface AppiumServer {
  url: string;
  /** The open sessions, by id. */
  sessions: Map<string, Session>;
  /** Ends every session now, as `newCommandTimeout` does. */
  timeOut(): void;
  close(): Promise<void>;
}

interface Session {
  device: Device;
  capabilities: Record<string, unknown>;
  settings: Record<string, unknown>;
  /** Stops the timer that ends a session which gets no command. */
  cancelTimeout?: () => void;
}

const DEFAULT_ADB_PORT = 5037;
const DEFAULT_COMMAND_TIMEOUT_S = 60;

const Values = v.optional(v.record(v.string(), v.unknown()), {});
const Body = v.object({ settings: Values, capabilities: v.optional(v.object({ alwaysMatch: Values }), {}) });

class WebDriverError extends Error {
  constructor(
    readonly status: number,
    readonly error: string,
    message: string,
  ) {
    super(message);
  }
}

/** As much of an Appium server with the UiAutomator2 driver as it takes to read the page source. */
export async function startAppium(devices: readonly Device[], adbPort: number): Promise<AppiumServer> {
  const sessions = new Map<string, Session>();

  function end(id: string): void {
    sessions.get(id)?.device.releaseAutomation("appium");
    sessions.delete(id);
  }

  function restartTimeout(id: string, session: Session): void {
    const { timing } = session.device;
    const timeoutMs = Number(session.capabilities["appium:newCommandTimeout"] ?? DEFAULT_COMMAND_TIMEOUT_S) * 1000;
    session.cancelTimeout?.();
    if (timeoutMs > 0) session.cancelTimeout = timing.after(timing.paced(timeoutMs), () => end(id));
  }

  function create(capabilities: Session["capabilities"]): unknown {
    const refuse = (message: string): WebDriverError => new WebDriverError(500, "session not created", message);
    if (capabilities["appium:automationName"] !== "UiAutomator2")
      throw refuse("Could not find a driver for that automationName");
    const udid = capabilities["appium:udid"];
    // Appium does not read adb's variables, so it finds these devices only if it is told their server's port.
    const reached = (capabilities["appium:adbPort"] ?? DEFAULT_ADB_PORT) === adbPort ? devices : [];
    const device = reached.find(({ serial, state }) => state === "device" && (udid === undefined || serial === udid));
    if (!device) throw refuse(`Device ${udid} was not in the list of connected devices`);
    for (const [id, session] of sessions) if (session.device === device) end(id);
    if (device.automation) throw refuse("java.lang.IllegalStateException: UiAutomation not connected");
    device.automation = "appium";
    device.record({ kind: "appium", request: "POST /session" });
    const sessionId = randomUUID();
    const session = { device, capabilities, settings: { waitForIdleTimeout: 10_000 } };
    sessions.set(sessionId, session);
    restartTimeout(sessionId, session);
    return { sessionId, capabilities };
  }

  async function source({ device, settings }: Session): Promise<string> {
    const { timing } = device;
    if (device.state !== "device")
      throw new WebDriverError(500, "unknown error", "the instrumentation process is not running (probably crashed)");
    await device.display.waitForIdle(
      timing.paced(500),
      timing.paced(Number(settings.waitForIdleTimeout)),
      device.running,
    );
    await timing.spend("readTree");
    const read = device.readScreen("appium");
    if (!read)
      throw new WebDriverError(
        500,
        "unknown error",
        "Timed out after 10000ms waiting for the root AccessibilityNodeInfo in the active window",
      );
    const xml = appiumXml(read.frame, read.window);
    return device.cutsRead() ? xml.slice(0, xml.length >> 1) : xml;
  }

  async function route(request: IncomingMessage): Promise<unknown> {
    const body = v.parse(Body, JSON.parse((await text(request)) || "{}"));
    const id = /^\/session\/([^/]+)/.exec(request.url ?? "")?.[1];
    const call = `${request.method} ${id ? request.url?.replace(id, "ID") : request.url}`;
    if (call === "GET /status")
      return { ready: true, message: "The server is ready to accept new connections", build: { version: "3.0.0" } };
    if (call === "POST /session") return create(body.capabilities.alwaysMatch);
    const session = sessions.get(id ?? "");
    if (id && !session)
      throw new WebDriverError(404, "invalid session id", "A session is either terminated or not started");
    if (id && session) restartTimeout(id, session);
    session?.device.record({ kind: "appium", request: call });
    if (session && call === "GET /session/ID/source") return source(session);
    if (session && call === "POST /session/ID/appium/settings") Object.assign(session.settings, body.settings);
    else if (id && call === "DELETE /session/ID") end(id);
    else throw new WebDriverError(404, "unknown command", "The requested resource could not be found");
    return null;
  }

  const server = createServer((request, response) => {
    const reply = (status: number, value: unknown): void => {
      response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(JSON.stringify({ value }));
    };
    route(request).then(
      (value) => reply(200, value),
      (error: Error) => {
        const { status, error: name } =
          error instanceof WebDriverError ? error : { status: 400, error: "invalid argument" };
        reply(status, { error: name, message: error.message, stacktrace: "" });
      },
    );
  });
  const port = await listenOnLoopback(server, 0);
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://${LOOPBACK}:${port}`, sessions, timeOut: () => [...sessions.keys()].forEach(end), close };
}

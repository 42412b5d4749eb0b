import * as v from "valibot";
import { Failure } from "../../../platform/failure.ts";
import { killTree } from "../../../platform/process.ts";
import { abortable, inBackground, within } from "../../../platform/time.ts";
import { MAX_DEPTH, MAX_NODES } from "../../../screen/parse-tree.ts";
import { adbServer } from "../../adb/adb.ts";
import { type DeviceProcess, follow, startDeviceProcess } from "../../adb/device-process.ts";
import type { Change } from "../../changes/change.ts";
import type { DeviceConnection } from "../../connection.ts";
import { HELPER } from "./install.ts";
import { type Address, Channel } from "./protocol.ts";

const READY_TIMEOUT_MS = 15_000;
const CLEAN_UP_TIMEOUT_MS = 2_000;
const PORTS = { first: 20_000, count: 10_000 };
const STOP = `am force-stop ${HELPER.packageName}`;

/**
 * A warm helper must stop by itself when no command follows. So a loop on the device deletes this file once a minute,
 * and stops the helper if the file was not there. Each command writes it again.
 */
const LEASE = "/data/local/tmp/taphound-lease";
const RENEW_LEASE = `echo >${LEASE}`;
const RENEW_EVERY_MS = 20_000;
const LEASE_CHECK_EVERY_S = 60;

/** A helper that may be running on this port of the device, with a forward to it. A `warm` one was left on purpose. */
export const RUNNING_HELPER: Change<{ helperPort: number; warm?: boolean }> = {
  undoing: "stop its helper",
  schema: v.object({ helperPort: v.number(), warm: v.optional(v.boolean()) }),
  async undo(connection, { helperPort, warm }) {
    await connection.shell.run(warm ? `${STOP} && rm -f ${LEASE}` : STOP);
    await removeForwards(connection, helperPort);
  },
};

/** A running helper, and the forward that reaches it. */
export interface Helper {
  channel: Channel;
  /** Ends it, warm or not. */
  stop(): Promise<void>;
  /** Ends it, unless it is warm. The forward goes either way. */
  leave(): Promise<void>;
}

/** Starts the installed helper. A `warm` one outlives this process by two idle minutes at most. */
export async function startHelper(connection: DeviceConnection, warm: boolean): Promise<Helper> {
  const port = PORTS.first + Math.floor(Math.random() * PORTS.count);
  connection.journal.note(RUNNING_HELPER, { helperPort: port, warm: warm || undefined });
  const limits = `-e maxNodes ${MAX_NODES + 1} -e maxDepth ${MAX_DEPTH + 1}`;
  const command = `am instrument -w -e sessionPort ${port} ${limits} ${HELPER.packageName}/.SnapshotInstrumentation`;
  const ready = Promise.withResolvers<string | undefined>();
  let said = "it ended at once";
  const onLine = (line: string): void => {
    if (line.includes("sessionReady=true")) ready.resolve(undefined);
    said = /(?:message|Error|shortMsg)=(.*)/.exec(line)?.[1] ?? said;
  };
  const running = warm
    ? startWarm(connection, command, onLine)
    : startDeviceProcess(connection.adb, command, onLine, STOP);
  void running.ended.then(() => ready.resolve(said));
  const forwarded = inBackground(forward(connection, port));
  try {
    const problem = await abortable(
      within(ready.promise, READY_TIMEOUT_MS, () => "it did not get ready"),
      connection.signal,
    );
    if (problem) throw new Failure("UI_BACKEND_UNAVAILABLE", `The resident helper did not start: ${problem}.`);
    return handle(connection, await forwarded, warm, running);
  } catch (error) {
    await Promise.allSettled([forwarded, running.stop()]);
    await clearHelper(connection).catch(() => {});
    throw error;
  }
}

/** Reaches the helper that an earlier command left warm, if there is one. It may have expired since. */
export async function reachWarmHelper(connection: DeviceConnection): Promise<Helper | undefined> {
  const left = connection.journal.find(RUNNING_HELPER);
  return left?.warm ? handle(connection, await forward(connection, left.helperPort), true) : undefined;
}

/** Removes what an earlier command left of a helper: a warm one, or a killed command's forward. */
export function clearHelper(connection: DeviceConnection): Promise<void> {
  return connection.journal.undo(connection, [RUNNING_HELPER]);
}

function handle(connection: DeviceConnection, address: Address, warm: boolean, running?: DeviceProcess): Helper {
  const renew = (): Promise<unknown> =>
    connection.shell.run(RENEW_LEASE, { timeoutMs: CLEAN_UP_TIMEOUT_MS }).catch(() => {});
  const renewing = warm ? setInterval(renew, RENEW_EVERY_MS) : undefined;
  if (warm) void renew();
  const channel = new Channel(address);
  const unforward = (): Promise<void> => removeForward(connection, `tcp:${address.port}`);
  const stop = async (): Promise<void> => {
    clearInterval(renewing);
    void channel.close();
    if (warm) {
      await clearHelper(connection).finally(() => running?.stop());
      return;
    }
    // What could not be undone stays noted, for the next command.
    const [, removal] = await Promise.allSettled([running?.stop(), unforward()]);
    if (removal.status === "fulfilled" && !connection.shell.lost) connection.journal.forget(RUNNING_HELPER);
  };
  return {
    channel,
    stop,
    async leave() {
      if (!warm) return stop();
      clearInterval(renewing);
      // Removing the forward, or ending this process, would cut off a reply, and that ends the helper.
      await Promise.allSettled([renew(), within(channel.close(), CLEAN_UP_TIMEOUT_MS, () => {}).then(unforward)]);
    },
  };
}

/** Runs `command` until it ends, adb hangs up or the lease runs out. */
export function warmScript(command: string, lease = LEASE): string {
  const watchdog = `while rm ${lease}; do sleep ${LEASE_CHECK_EVERY_S}; done; ${STOP}`;
  return `trap '${STOP}; kill 0' HUP; echo >${lease}; { ${watchdog}; } >/dev/null 2>&1 & ${command} & wait $!; kill 0`;
}

function startWarm({ adb }: DeviceConnection, command: string, onLine: (line: string) => void): DeviceProcess {
  const child = adb.start(["shell", "-T", warmScript(command)]);
  child.unref();
  return { ended: follow(child, onLine), stop: async () => killTree(child) };
}

async function forward({ adb, env }: DeviceConnection, devicePort: number): Promise<Address> {
  const { stdout, stderr } = await adb.call(["forward", "tcp:0", `tcp:${devicePort}`]);
  const port = Number.parseInt(stdout.toString(), 10);
  if (!port) throw new Failure("UI_BACKEND_UNAVAILABLE", `\`adb forward\` failed: ${stderr.toString().trim()}`);
  return { host: adbServer(env).host, port };
}

async function removeForward({ adb, shell }: DeviceConnection, local: string): Promise<void> {
  await adb.call(["forward", "--remove", local], shell.lost ? { timeoutMs: CLEAN_UP_TIMEOUT_MS } : {});
}

async function removeForwards(connection: DeviceConnection, devicePort: number): Promise<void> {
  const { stdout } = await connection.adb.call(["forward", "--list"]);
  const forwards = [...stdout.toString().matchAll(/^(.+) (\S+) tcp:(\d+)\s*$/gm)];
  const ours = forwards.filter(([, serial, , remote]) => serial === connection.serial && Number(remote) === devicePort);
  await Promise.all(ours.map(([, , local = ""]) => removeForward(connection, local)));
}

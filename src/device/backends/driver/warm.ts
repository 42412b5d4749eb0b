import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import * as v from "valibot";
import { eachLine } from "../../../platform/process.ts";
import { selfCommand } from "../../../platform/runtime.ts";
import { isPrivateFolder } from "../../../platform/temporary.ts";
import { within } from "../../../platform/time.ts";
import { pidsOf } from "../../app.ts";
import type { Change } from "../../changes/change.ts";
import type { DeviceConnection } from "../../connection.ts";
import { STAY } from "./holder.ts";
import { DEX_SHA256, type Link, PROCESS_NAME, START } from "./link.ts";

const LEAVE_TIMEOUT_MS = 3_000;
/** After this long with no request, the driver ends by itself. */
const DRIVER_IDLE_MS = 120_000;

/** A driver that was left running on purpose, and the socket of the process that holds it. */
export const WARM_DRIVER: Change<{ warmDriver: { socket: string; pid: number; dexSha256: string } }> = {
  undoing: "stop its driver",
  schema: v.object({ warmDriver: v.object({ socket: v.string(), pid: v.number(), dexSha256: v.string() }) }),
  // A sandbox may hide the socket from this command, so the driver is ended on the device. Its holder ends with it.
  async undo({ shell }, { warmDriver: { pid } }) {
    if ((await pidsOf(shell, PROCESS_NAME))?.includes(pid)) await shell.attempt(`kill -9 ${pid}`);
  },
};

export interface WarmLink extends Link {
  socket: string;
}

/**
 * Starts a driver under a holder, whose socket lies in a folder that only this user can enter. Undefined where there can
 * be no such socket: on Windows, or in a sandbox that forbids it.
 */
export async function startHolder({ adb, warmForMs }: DeviceConnection): Promise<WarmLink | undefined> {
  if (process.platform === "win32") return undefined;
  const socket = join(mkdtempSync(join(tmpdir(), "taphound-")), "driver");
  const holder = adb.start(START, [...selfCommand(), "hold-driver", socket]);
  holder.unref();
  await new Promise((resolve) => eachLine(holder.stdout, resolve).then(resolve));
  const link = await reach(socket, warmForMs);
  if (!link) {
    holder.kill();
    rmSync(dirname(socket), { recursive: true, force: true });
  }
  return link;
}

/** The driver that an earlier command left warm, if it is of this build and its holder still runs. */
export async function reachWarmDriver({ journal, warmForMs }: DeviceConnection): Promise<WarmLink | undefined> {
  const left = journal.find(WARM_DRIVER)?.warmDriver;
  return left?.dexSha256 === DEX_SHA256 ? reach(left.socket, warmForMs) : undefined;
}

async function reach(path: string, warmForMs = DRIVER_IDLE_MS): Promise<WarmLink | undefined> {
  if (!isPrivateFolder(dirname(path))) return undefined;
  const socket = connect(path);
  const closed = new Promise<void>((resolve) => socket.on("error", () => {}).on("close", () => resolve()));
  const connected = new Promise<boolean>((resolve) => socket.on("connect", () => resolve(true)));
  if (!(await Promise.race([connected, closed]))) return undefined;
  const end = async (lastWords: string): Promise<void> => {
    if (socket.writable) socket.end(lastWords);
    await within(closed, LEAVE_TIMEOUT_MS, () => void socket.destroy());
  };
  return {
    socket: path,
    write: (text) => void (socket.writable && socket.write(text)),
    read(onLine) {
      createInterface({ input: socket })
        .on("error", () => {})
        .on("line", onLine);
      return closed;
    },
    stop: () => end(""),
    leave: () => end(`${STAY} ${warmForMs}\n`),
  };
}

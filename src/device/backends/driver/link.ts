import { readAsset } from "../../../platform/assets.ts";
import { temporaryFile } from "../../../platform/files.ts";
import { sha256 } from "../../../platform/hash.ts";
import { eachLine } from "../../../platform/process.ts";
import { CALL_TIMEOUT_MS } from "../../adb/adb.ts";
import { stopChild } from "../../adb/device-process.ts";
import type { DeviceConnection } from "../../connection.ts";
import { tryPush } from "../../push.ts";

export const PROCESS_NAME = "taphound-driver";

const DEX = readAsset("assets/driver.dex");
export const DEX_SHA256: string = sha256(DEX);
const DEX_PATH = `/data/local/tmp/${PROCESS_NAME}-${DEX_SHA256.slice(0, 16)}.dex`;

/** adb's arguments. When adb's connection dies, adbd tells only its own child, so the driver must be that child. */
export const START = [
  "shell",
  "-T",
  `[ -f ${DEX_PATH} ] && CLASSPATH=${DEX_PATH} exec app_process / --nice-name=${PROCESS_NAME} taphound.driver.Main`,
];

/** The stdin and the output of a driver. */
export interface Link {
  write(text: string): void;
  /** Hands on each line of output, and resolves when there are no more. Call it once. */
  read(onLine: (line: string) => void): Promise<unknown>;
  /** Ends the driver. */
  stop(): Promise<void>;
  /** Ends the driver, unless it is warm. */
  leave(): Promise<void>;
}

/** Starts a driver that ends when this process does, even if it is killed. */
export function directLink({ adb }: DeviceConnection): Link {
  const child = adb.start(START);
  const stop = (): Promise<void> => stopChild(child);
  return {
    write: child.write,
    read: (onLine) => Promise.allSettled([eachLine(child.stdout, onLine), eachLine(child.stderr, onLine)]),
    stop,
    leave: stop,
  };
}

/** Puts the dex on the device, whole or not at all. Gives the reason if the device refuses it. */
export async function pushDex(connection: DeviceConnection): Promise<string | undefined> {
  using local = temporaryFile("driver.dex", DEX);
  const partial = `${DEX_PATH}.${crypto.randomUUID()}`;
  const refusal = await tryPush(connection, local.path, partial, CALL_TIMEOUT_MS);
  if (refusal) return refusal;
  const moved = await connection.shell.attempt(`chmod 444 ${partial} && mv -f ${partial} ${DEX_PATH}`);
  return moved.exitCode === 0 ? undefined : moved.output.trim();
}

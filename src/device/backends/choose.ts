import type { BackendChoice, BackendId } from "../../platform/backends.ts";
import { Failure } from "../../platform/failure.ts";
import { adbServer } from "../adb/adb.ts";
import type { DeviceConnection } from "../connection.ts";
import type { DeviceFacts } from "../open.ts";
import { endAppiumSession, openAppiumBackend } from "./appium.ts";
import type { UiBackend } from "./backend.ts";
import { connectHelper, type ResidentOptions, residentBackend } from "./resident/backend.ts";
import { clearHelper } from "./resident/helper.ts";
import { openDumpBackend } from "./uiautomator.ts";

export interface BackendRequest extends ResidentOptions {
  choice: BackendChoice;
  /** Why `auto` must read with `uiautomator dump`, if it must. */
  needsDump?: string;
  appiumUrl?: string;
}

export interface ChosenBackend extends UiBackend {
  reason: string;
}

export function isAuto(choice: BackendChoice): choice is "auto" | "android-cli" {
  return choice === "auto" || choice === "android-cli";
}

/** The backend to try first. The helper takes any connection, so `auto` keeps it to an emulator on this machine. */
export function preferredBackend(
  connection: DeviceConnection,
  facts: DeviceFacts,
  request: Pick<BackendRequest, "choice" | "needsDump">,
): { id: BackendId; reason: string } {
  if (!isAuto(request.choice)) return { id: request.choice, reason: "it was named" };
  const against =
    request.needsDump ??
    (adbServer(connection.env).remote ? "the adb server is remote" : undefined) ??
    (facts.emulator ? undefined : "the device is not an emulator");
  return against
    ? { id: "system-uiautomator", reason: `auto: ${against}` }
    : { id: "resident", reason: "auto: the device is an emulator" };
}

/** Opens one backend for good: nothing is swapped in later. */
export async function openBackend(
  connection: DeviceConnection,
  knownFacts: Promise<DeviceFacts>,
  request: BackendRequest,
): Promise<ChosenBackend> {
  // Whatever we left behind holds the device's one UiAutomation connection.
  await endAppiumSession(connection);
  if (request.choice === "resident") {
    const helper = await connectHelper(connection, request);
    const facts = await knownFacts.catch(async (error) => {
      await helper.leave();
      throw error;
    });
    return { ...residentBackend(connection, facts.api, helper, request), reason: "it was named" };
  }
  const facts = await knownFacts;
  const { id, reason } = preferredBackend(connection, facts, request);
  if (id !== "resident") {
    await clearHelper(connection);
    const appium = id === "appium-uiautomator2";
    return {
      ...(appium
        ? await openAppiumBackend(connection, facts.api, request.appiumUrl)
        : openDumpBackend(connection, facts.api)),
      reason,
    };
  }
  try {
    return { ...residentBackend(connection, facts.api, await connectHelper(connection, request), request), reason };
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "UI_BACKEND_UNAVAILABLE") throw error;
    return { ...openDumpBackend(connection, facts.api), reason: `auto: ${error.message}` };
  }
}

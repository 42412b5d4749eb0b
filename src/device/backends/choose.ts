import { Failure } from "../../platform/failure.ts";
import type { Change } from "../changes/change.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Backend, BackendOptions, UiBackend } from "./backend.ts";
import { BACKEND_IDS, BACKENDS, type BackendChoice, type BackendId, FALLBACK_BACKEND, isAuto } from "./index.ts";

export interface BackendRequest {
  choice: BackendChoice;
  /** Why `auto` must read with `uiautomator dump`, if it must. */
  needsDump?: string;
}

export interface ChosenBackend extends UiBackend {
  reason: string;
}

export async function loadBackend(id: BackendId): Promise<Backend> {
  return (await BACKENDS[id].load()).default;
}

/** What these backends may have left on a device. */
export async function leftoversOf(ids: readonly BackendId[]): Promise<Change[]> {
  return (await Promise.all(ids.map(loadBackend))).flatMap(({ leftover }) => leftover ?? []);
}

/**
 * Calls `use` with the backend that was named. For `auto` it goes down the table, past each backend that does not
 * suit the device or for which `use` fails with UI_BACKEND_UNAVAILABLE, and ends at the fallback.
 */
export async function withChosenBackend<T>(
  connection: DeviceConnection,
  { choice, needsDump }: BackendRequest,
  use: (id: BackendId, reason: string) => Promise<T>,
): Promise<T> {
  if (!isAuto(choice)) return use(choice, "it was named");
  const facts = await connection.facts;
  let against = needsDump;
  for (const id of needsDump ? [] : BACKEND_IDS) {
    const opinion = (await loadBackend(id)).suitsAuto?.(facts, connection.env);
    if (!opinion) continue;
    against = opinion.reason;
    try {
      if (opinion.suits) return await use(id, `auto: ${opinion.reason}`);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "UI_BACKEND_UNAVAILABLE") throw error;
      against = error.message;
    }
  }
  return use(FALLBACK_BACKEND, `auto: ${against}`);
}

/** Opens one backend for good: nothing is swapped in later. */
export function openBackend(
  connection: DeviceConnection,
  request: BackendRequest & BackendOptions,
): Promise<ChosenBackend> {
  return withChosenBackend(connection, request, async (id, reason) => {
    // Android has one UiAutomation connection, and a backend that an earlier command left running still holds it.
    await connection.journal.undo(connection, await leftoversOf(BACKEND_IDS.filter((other) => other !== id)));
    return { ...(await (await loadBackend(id)).open(connection, request)), reason };
  });
}

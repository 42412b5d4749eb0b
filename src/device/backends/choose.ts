import type { Progress } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import type { Change } from "../changes/change.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Backend, BackendOptions, UiBackend } from "./backend.ts";
import {
  AUTO_BACKEND,
  BACKEND_IDS,
  BACKENDS,
  type BackendChoice,
  type BackendId,
  FALLBACK_BACKEND,
  isAuto,
} from "./index.ts";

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
 * Calls `use` with the backend that was named. For `auto` that is the driver, and if `use` then fails with
 * UI_BACKEND_UNAVAILABLE, the fallback.
 */
export async function withChosenBackend<T>(
  { choice, needsDump }: BackendRequest,
  use: (id: BackendId, reason: string) => Promise<T>,
  warn?: (message: string) => void,
): Promise<T> {
  if (!isAuto(choice)) return use(choice, "it was named");
  if (needsDump) return use(FALLBACK_BACKEND, `auto: ${needsDump}`);
  try {
    return await use(AUTO_BACKEND, "auto: the driver passed its self-check");
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "UI_BACKEND_UNAVAILABLE") throw error;
    const why = [error.message, error.hint].filter(Boolean).join(" ");
    warn?.(`Reading with ${FALLBACK_BACKEND}, which is slow. ${why}`);
    return use(FALLBACK_BACKEND, `auto: ${why}`);
  }
}

/** Opens one backend for good: nothing is swapped in later. */
export function openBackend(
  connection: DeviceConnection,
  request: BackendRequest & BackendOptions,
  progress: Progress,
): Promise<ChosenBackend> {
  const open = async (id: BackendId, reason: string): Promise<ChosenBackend> => {
    // Android has one UiAutomation connection, and a backend that an earlier command left running still holds it.
    const others = connection.journal.isEmpty ? [] : BACKEND_IDS.filter((other) => other !== id);
    await connection.journal.undo(connection, await leftoversOf(others));
    return { ...(await (await loadBackend(id)).open(connection, request)), reason };
  };
  return withChosenBackend(request, open, (message) => progress(message, "warn"));
}

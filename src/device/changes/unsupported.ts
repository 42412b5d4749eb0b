import { Failure } from "../../platform/failure.ts";
import type { DeviceConnection } from "../connection.ts";

/** For a state that this device cannot take. Other Journeys can still run on it. */
export function unsupported({ serial }: DeviceConnection, wish: string, reason: string, hint?: string): Failure {
  return new Failure("DEVICE_UNSUPPORTED", `TapHound cannot ${wish} on ${serial}: ${reason}.`, { hint });
}

export async function requireApi(connection: DeviceConnection, wish: string, needed: number): Promise<void> {
  const { api } = await connection.facts;
  if (api < needed) throw unsupported(connection, wish, `that takes API ${needed}, and it runs API ${api}`);
}

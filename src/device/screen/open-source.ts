import type { Device } from "../open.ts";
import { ForegroundProbe } from "./foreground-probe.ts";
import { PollingSource } from "./polling-source.ts";
import type { ScreenSource, WatchedApp } from "./source.ts";

/** The backend's own source, or else one that polls it. */
export async function openSource(device: Device, app: WatchedApp | undefined): Promise<ScreenSource> {
  const backend = await device.ui;
  return backend.source?.(app) ?? new PollingSource(backend, new ForegroundProbe(device.shell, app));
}

import { shopRig } from "./journeys.ts";

export const POSTCARD = "com.example.postcard";

/** All that a Journey may change, and must put back. */
export function stateOf({ settings, configuration, locations, radios, mediaStore, files, packages }) {
  return {
    settings: Object.fromEntries(settings),
    nightMode: configuration.nightMode,
    locales: [...configuration.locales],
    location: [locations.enabled, locations.shellMode, [...locations.testProviders]],
    online: radios.online,
    gallery: [...mediaStore.rows],
    folders: ["/sdcard", "/sdcard/Pictures", "/sdcard/Download"].map((folder) => files.list(folder)),
    staged: files.read("/data/local/tmp/taphound-file"),
    permissions: [...packages.installed.get(POSTCARD).granted],
  };
}

/** As `shopRig`, for the app that shows the state that it was started in. */
export async function postcardRig({ installed = true, ...options } = {}) {
  const rig = await shopRig({ ...options, config: { run: { packageName: POSTCARD }, ...options.config } });
  if (installed) rig.device.packages.preinstall(POSTCARD);
  return rig;
}

import { shopRig } from "./journeys.ts";

export const POSTCARD = "com.example.postcard";

/** As `shopRig`, for the app that shows the state that it was started in. */
export async function postcardRig({ installed = true, ...options } = {}) {
  const rig = await shopRig({ ...options, config: { run: { packageName: POSTCARD }, ...options.config } });
  if (installed) rig.device.packages.preinstall(POSTCARD);
  return rig;
}

import { Failure } from "../platform/failure.ts";
import type { Device } from "./open.ts";

const PNG_SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const END_CHUNK_BYTES = 12;
const PHYSICAL_IDS_FROM_API = 29;

/** A PNG of the screen, from the backend if it takes them. */
export async function captureScreen(device: Device): Promise<Uint8Array> {
  const { adb, signal, ui } = device;
  const own = await ui.then(
    (backend) => backend.screenshot?.(),
    () => undefined,
  );
  if (own) return own;
  const display = await displayInUse(device);
  const { stdout } = await adb.call(["exec-out", "screencap", "-p", ...(display ? ["-d", display] : [])], { signal });
  // With several displays a warning comes before the image.
  const start = stdout.indexOf(PNG_SIGNATURE);
  if (start >= 0 && stdout.includes("IEND", -END_CHUNK_BYTES)) return stdout.subarray(start);
  throw new Failure("COLLECTION_FAILED", "screencap gave no whole image; the window may forbid screenshots.");
}

/**
 * On a device with several panels, the id of the one that shows the main display. Left to itself, `screencap` may take
 * a foldable's dark one. Folding changes the answer, so it is asked each time.
 */
async function displayInUse({ shell, facts }: Device): Promise<string | undefined> {
  if ((await facts).api < PHYSICAL_IDS_FROM_API) return undefined;
  const viewports = await shell.grep("dumpsys display", "mViewports=");
  const panels = [...viewports.matchAll(/displayId=(\d+), uniqueId='local:(\d+)'/g)];
  return panels.length > 1 ? panels.find(([, displayId]) => displayId === "0")?.[2] : undefined;
}

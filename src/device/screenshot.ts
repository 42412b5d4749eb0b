import { Failure } from "../platform/failure.ts";
import type { Device } from "./open.ts";

const PNG_SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const END_CHUNK_BYTES = 12;

/** A PNG of the screen, from the backend if it takes them. */
export async function captureScreen({ adb, signal, ui }: Device): Promise<Uint8Array> {
  const own = await ui.then(
    (backend) => backend.screenshot?.(),
    () => undefined,
  );
  if (own) return own;
  const { stdout } = await adb.call(["exec-out", "screencap", "-p"], { signal });
  // With several displays a warning comes before the image.
  const start = stdout.indexOf(PNG_SIGNATURE);
  if (start >= 0 && stdout.includes("IEND", -END_CHUNK_BYTES)) return stdout.subarray(start);
  throw new Failure("COLLECTION_FAILED", "screencap gave no whole image; the window may forbid screenshots.");
}

import { Failure } from "../platform/failure.ts";
import type { DeviceConnection } from "./connection.ts";

const PNG_SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const END_CHUNK_BYTES = 12;

/** A helper serves one command at a time, and a screenshot is slow. Taken through adb, it does not hold up the reads. */
export async function captureScreen({ adb, signal }: DeviceConnection): Promise<Uint8Array> {
  const { stdout } = await adb.call(["exec-out", "screencap", "-p"], { signal });
  // With several displays a warning comes before the image.
  const start = stdout.indexOf(PNG_SIGNATURE);
  if (start >= 0 && stdout.includes("IEND", -END_CHUNK_BYTES)) return stdout.subarray(start);
  throw new Failure("COLLECTION_FAILED", "screencap gave no whole image; the window may forbid screenshots.");
}

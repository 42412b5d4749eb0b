import type { Device } from "../device.ts";
import { absolute } from "./files.ts";

/** An estimate of how long the scanner's service takes to get to a file after the broadcast. */
const SCAN_MS = 1_000;

/** The index through which galleries see shared storage. A file that is only written is not in it. */
export class MediaStore {
  /** By their real paths. */
  readonly rows = new Set<string>();

  constructor(private readonly device: Device) {}

  scan(path: string): boolean {
    const isThere = absolute(path).startsWith("/sdcard/") && this.device.files.read(path) !== undefined;
    if (isThere) this.rows.add(absolute(path).replace("/sdcard/", "/storage/emulated/0/"));
    this.device.display.changed();
    return isThere;
  }

  scanSoon(uri: string): void {
    const { timing } = this.device;
    timing.after(timing.paced(SCAN_MS), () => this.scan(decodeURIComponent(new URL(uri).pathname)));
  }
}

import type { Device } from "../device.ts";

export type LogBuffer = "main" | "system" | "crash" | "events";

export interface LogWriter {
  pid: number;
  uid: number;
}

export interface LogRecord extends LogWriter {
  /** The device's clock, in milliseconds. */
  time: number;
  sequence: number;
  buffer: LogBuffer;
  level: string;
  tag: string;
  message: string;
}

export const SYSTEM_SERVER: LogWriter = { pid: 542, uid: 1000 };
const BUFFER_BYTES = 256 * 1024;
const HEADER_BYTES = 30;
const MAX_PAYLOAD = 4068;

/** logd: a ring for each buffer, and the readers that follow them. */
export class Log {
  readonly readers = new Set<(record: LogRecord) => void>();
  /** Ends each `logcat` that follows the log, as logd does to a reader that is too slow. */
  readonly dropReaders = new Set<() => void>();
  private readonly rings = new Map<LogBuffer, { records: LogRecord[]; bytes: number }>();
  private sequence = 0;

  constructor(private readonly device: Device) {}

  write(
    { pid, uid }: LogWriter,
    level: string,
    tag: string,
    text: string,
    buffer: LogBuffer = "main",
    ageMs = 0,
  ): void {
    const { faults } = this.device;
    if (faults.has("logging-off") || (faults.has("logs-restricted") && !"EF".includes(level))) return;
    const message = text.slice(0, MAX_PAYLOAD - tag.length - 3);
    const record = {
      pid,
      uid,
      level,
      tag,
      message,
      buffer,
      time: this.device.now() - ageMs,
      sequence: this.sequence++,
    };
    const ring = this.rings.get(buffer) ?? { records: [], bytes: 0 };
    this.rings.set(buffer, ring);
    ring.records.push(record);
    ring.bytes += sizeOf(record);
    if (ring.bytes > BUFFER_BYTES) {
      for (const old of ring.records.splice(0, Math.ceil(ring.records.length / 10))) ring.bytes -= sizeOf(old);
    }
    for (const reader of this.readers) reader(record);
  }

  system(level: string, tag: string, message: string): void {
    this.write(SYSTEM_SERVER, level, tag, message, "system");
  }

  read(buffers: readonly LogBuffer[]): LogRecord[] {
    return buffers.flatMap((buffer) => this.rings.get(buffer)?.records ?? []).sort((a, b) => a.sequence - b.sequence);
  }

  clear(buffers: readonly LogBuffer[]): void {
    for (const buffer of buffers) this.rings.delete(buffer);
  }
}

function sizeOf(record: LogRecord): number {
  return HEADER_BYTES + record.tag.length + record.message.length;
}

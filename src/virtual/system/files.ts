import { Buffer } from "node:buffer";
import { posix } from "node:path";
import type { Io, Output } from "../shell/program.ts";

const WRITABLE = ["/sdcard", "/data/local/tmp"];

export function absolute(path: string): string {
  return posix.resolve("/", path).replace(/^\/storage\/emulated\/0/, "/sdcard");
}

export function dataFolderOf(packageName: string): string {
  return `/data/user/0/${packageName}`;
}

/** The device's files. */
export class Files {
  private readonly entries = new Map<string, { bytes: Buffer; modifiedAt: number }>();
  /** Those that were made, which stay when their files go. */
  private readonly folders = new Set(["/sdcard/DCIM", "/sdcard/Download", "/sdcard/Pictures"]);

  constructor(private readonly now: () => number) {}

  read(path: string): Buffer | undefined {
    return this.entries.get(absolute(path))?.bytes;
  }

  modifiedAt(path: string): number {
    return this.entries.get(absolute(path))?.modifiedAt ?? 0;
  }

  isWritable(path: string, { runsAs }: Pick<Io, "runsAs"> = {}): boolean {
    return (runsAs ? [dataFolderOf(runsAs)] : WRITABLE).some((folder) => absolute(path).startsWith(`${folder}/`));
  }

  isFolder(path: string): boolean {
    return WRITABLE.includes(absolute(path)) || this.folders.has(absolute(path)) || this.list(path).length > 0;
  }

  list(folder: string): string[] {
    const prefix = absolute(folder).replace(/\/?$/, "/");
    const inside = [...WRITABLE, ...this.folders, ...this.entries.keys()].filter((path) => path.startsWith(prefix));
    return [...new Set(inside.map((path) => path.slice(prefix.length).replace(/\/.*/, "")))].sort();
  }

  write(path: string, data: Uint8Array | string): void {
    this.entries.set(absolute(path), { bytes: Buffer.from(data), modifiedAt: this.now() });
  }

  remove(path: string): boolean {
    return this.entries.delete(absolute(path));
  }

  /** With its parents. */
  makeFolder(path: string): void {
    for (let folder = absolute(path); folder !== "/"; folder = posix.dirname(folder)) this.folders.add(folder);
  }

  /** Only an empty one. */
  removeFolder(path: string): boolean {
    return this.list(path).length === 0 && this.folders.delete(absolute(path));
  }

  empty(folder: string): void {
    for (const paths of [this.entries, this.folders])
      for (const path of [...paths.keys()]) if (path.startsWith(`${folder}/`)) paths.delete(path);
  }

  /** Opens a file for the shell user to write; undefined if it may not. */
  open(path: string, io: Io, append = false): Output | undefined {
    if (path === "/dev/null") return () => {};
    if (path === "/dev/tty") return io.terminal;
    if (path === "/dev/stdout" || path === "/proc/self/fd/1") return io.stdout;
    if (path === "/dev/stderr") return io.stderr;
    if (!this.isWritable(path, io) || (io.runsAs && !this.isFolder(posix.dirname(path)))) return undefined;
    if (!append || !this.read(path)) this.write(path, "");
    return (data) => this.write(path, Buffer.concat([this.read(path) ?? Buffer.alloc(0), Buffer.from(data)]));
  }
}

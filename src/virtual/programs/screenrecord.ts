import { complain, type Program } from "../shell/program.ts";
import { Killed } from "../timing.ts";

const TIME_LIMIT_MS = 180_000;

function box(type: string, content = ""): Buffer {
  const bytes = Buffer.from(`size${type}${content}`, "latin1");
  bytes.writeUInt32BE(bytes.length);
  return bytes;
}

/** Begins, ends and answers signals as Android's does. It has no encoder, so its MP4 file holds no pictures. */
export const screenrecord: Program = async (args, io, { files, timing }) => {
  const path = args.at(-1) ?? "";
  const output = files.open(path, io);
  if (!output) return complain(io, `Unable to open '${path}': Read-only file system`);
  await timing.spend("startEncoder", io.signal);
  output(box("ftyp", "mp42\0\0\0\0isommp42"));
  try {
    await timing.sleep(timing.paced(TIME_LIMIT_MS), io.signal);
  } catch (error) {
    if (!(error instanceof Killed) || !["INT", "HUP"].includes(io.signal.reason)) throw error;
  }
  output(box("moov"));
  return 0;
};

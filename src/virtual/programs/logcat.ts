import { compile, complain, type Flags, type Program, readFlags } from "../shell/program.ts";
import type { LogBuffer, LogRecord } from "../system/log.ts";
import { interruptible } from "../timing.ts";
import { timestamp } from "./system.ts";

const LEVELS = "VDIWEFS";
const DEFAULT_BUFFERS: LogBuffer[] = ["main", "system", "crash"];

export const log: Program = (args, _io, device) => {
  const flags = readFlags(args, "pt");
  const level = (flags.last("p") ?? "i").charAt(0).toUpperCase();
  device.log.write({ pid: device.nextPid(), uid: 2000 }, level, flags.last("t") ?? "log", flags.operands.join(" "));
};

function formatter(words: string[]): (record: LogRecord) => string {
  const format = words.findLast((word) => ["brief", "time", "tag", "raw", "threadtime"].includes(word)) ?? "threadtime";
  const [epoch, year, usec, withUid] = ["epoch", "year", "usec", "uid"].map((word) => words.includes(word));
  return ({ time, pid, uid, level, tag, message }) => {
    const clock =
      (epoch ? (time / 1000).toFixed(3).padStart(23) : timestamp(time).slice(year ? 0 : 5)) + (usec ? "000" : "");
    // Only a name of five letters at most replaces the number.
    const user = withUid ? String({ 0: "root", 2000: "shell" }[uid] ?? uid).padStart(5) : "";
    const id = String(pid).padStart(5);
    const brief = `${level}/${tag.padEnd(8)}(${user && `${user}:`}${id}): `;
    const prefix =
      format === "threadtime"
        ? `${clock} ${user && `${user} `}${id} ${id} ${level} ${tag.padEnd(8)}: `
        : ({ brief, time: `${clock} ${brief}`, tag: `${level}/${tag.padEnd(8)}: ` }[format] ?? "");
    return `${prefix}${message.replaceAll("\n", () => `\n${prefix}`)}\n`;
  };
}

function filterOf(flags: Flags, pattern: RegExp): (record: LogRecord) => boolean {
  const minimum = new Map([["*", flags.has("s") ? "S" : "V"]]);
  for (const rule of flags.operands.flatMap((operand) => operand.split(/[\s,]+/))) {
    const [tag = "", level = "V"] = rule.split(":");
    minimum.set(tag, level.toUpperCase());
  }
  const [pid, uids] = [flags.last("pid"), flags.last("uid")?.split(",")];
  return (record) =>
    LEVELS.indexOf(record.level) >= LEVELS.indexOf(minimum.get(record.tag) ?? minimum.get("*") ?? "V") &&
    (!pid || record.pid === Number(pid)) &&
    (!uids || uids.includes(String(record.uid))) &&
    record.message.search(pattern) >= 0;
}

/** The records that `-t` or `-T` asks for; undefined when its value is neither a count nor a time. */
function since(records: LogRecord[], start: string, now: number): LogRecord[] | undefined {
  if (/^\d+$/.test(start)) return records.slice(-Math.max(1, Number(start)));
  const dated = /^\d\d-/.test(start) ? `${timestamp(now).slice(0, 5)}${start}` : start;
  const time = /^\d+\.\d+$/.test(start) ? Math.round(Number(start) * 1000) : Date.parse(`${dated.replace(" ", "T")}Z`);
  return Number.isNaN(time) ? undefined : records.filter((record) => record.time >= time);
}

export const logcat: Program = async (args, io, device) => {
  const joined = args
    .join("\0")
    .replace(/(^|\0)--(pid|uid)\0/g, "$1--$2=")
    .split("\0")
    .filter(Boolean);
  const flags = readFlags(joined, "vbtTemG");
  if (flags.has("uid") && device.api < 31) return complain(io, "logcat: unrecognized option '--uid'");
  const pattern = compile(flags.last("e") ?? "");
  if (!pattern) return complain(io, `logcat: bad regex '${flags.last("e")}'`);
  const named = flags.all("b").flatMap((value) => value.split(","));
  const chosen = (named.length > 0 ? named : ["default"]).flatMap((name) =>
    name === "all" ? [...DEFAULT_BUFFERS, "events"] : name === "default" ? DEFAULT_BUFFERS : [name],
  );
  const buffers = [...new Set(chosen)] as LogBuffer[];
  await device.timing.spend("attachLogcat", io.signal);
  if (flags.has("c")) return device.log.clear(buffers);

  const start = flags.last("t") ?? flags.last("T");
  const pid = flags.last("pid");
  const kept = device.log.read(buffers).filter((record) => !pid || record.pid === Number(pid));
  const backlog = start === undefined ? kept : since(kept, start, device.now());
  if (!backlog) return complain(io, `logcat: -T '${start}' not in time format.`);

  const [format, wanted] = [
    formatter(flags.all("v").flatMap((value) => value.split(/[, ]/))),
    filterOf(flags, pattern),
  ];
  const begun = new Set<LogBuffer>();
  let left = Number(flags.last("m") ?? Number.POSITIVE_INFINITY);
  let pending = "";
  const flush = (): void => {
    if (pending) io.stdout(pending);
    pending = "";
  };
  const print = (record: LogRecord): void => {
    if (left <= 0 || !buffers.includes(record.buffer) || !wanted(record)) return;
    if (!pending) queueMicrotask(flush);
    if (buffers.length > 1 && !begun.has(record.buffer)) pending += `--------- beginning of ${record.buffer}\n`;
    begun.add(record.buffer);
    pending += format(record);
    left--;
  };
  backlog.forEach(print);
  let dropped = false;
  if (!flags.has("d") && !flags.has("t") && left > 0) {
    await interruptible((done) => {
      const detach = (): void => {
        device.log.readers.delete(reader);
        device.log.dropReaders.delete(drop);
      };
      const drop = (): void => {
        dropped = left > 0;
        detach();
        done();
      };
      const reader = (record: LogRecord): void => {
        print(record);
        if (left <= 0) drop();
      };
      device.log.readers.add(reader);
      device.log.dropReaders.add(drop);
      return detach;
    }, io.signal);
  }
  flush();
  return dropped ? complain(io, "Unexpected EOF!") : 0;
};

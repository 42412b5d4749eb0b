import { createHash } from "node:crypto";
import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import { compile, complain, type Io, type Program, printLines, readFlags } from "../shell/program.ts";

const CLASSES: Record<string, string> = {
  space: "\\s",
  blank: " \\t",
  digit: "0-9",
  alpha: "A-Za-z",
  alnum: "A-Za-z0-9",
};

function missing(program: string, path: string, io: Io): number {
  return complain(io, `${program}: ${path}: No such file or directory`);
}

/** Runs `use` on each named file, or on stdin when none is named. */
async function eachInput(
  program: string,
  paths: string[],
  io: Io,
  device: Device,
  use: (input: Pipe, path: string) => Promise<unknown>,
): Promise<number> {
  let status = 0;
  for (const path of paths.length > 0 ? paths : ["-"]) {
    const content = path === "/dev/null" ? "" : device.files.read(path);
    if (path === "-") await use(io.stdin, path);
    else if (content === undefined) status = missing(program, path, io);
    else await use(Pipe.of(content), path);
  }
  return status;
}

function posixPattern(pattern: string, syntax: "basic" | "extended" | "fixed"): string {
  if (syntax === "fixed") return pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const classed = pattern.replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole);
  if (syntax === "extended") return classed;
  return classed.replace(/\\.|[+?(){}|]/g, (token) =>
    token.length === 1 ? `\\${token}` : token.replace(/^\\(?=[+?(){}|])/, ""),
  );
}

const grep: Program = async (args, io, device) => {
  const flags = readFlags(args, "emA");
  const patterns = flags.has("e") ? flags.all("e") : flags.operands.splice(0, 1);
  const syntax = flags.has("F") ? "fixed" : flags.has("E") ? "extended" : "basic";
  const source = patterns.map((each) => posixPattern(each, syntax)).join("|");
  const bounded = flags.has("x") ? `^(?:${source})$` : flags.has("w") ? `\\b(?:${source})\\b` : source;
  const pattern = compile(bounded, flags.has("i") ? "gi" : "g");
  if (!pattern) return complain(io, `grep: bad regex '${patterns.join("|")}'`, 2);
  const limit = flags.has("q") ? 1 : Number(flags.last("m") ?? Number.POSITIVE_INFINITY);
  const [silent, inverted, only] = [flags.has("q") || flags.has("c"), flags.has("v"), flags.has("o")];
  let count = 0;
  let trailing = 0;
  const failed = await eachInput("grep", flags.operands, io, device, async (input) => {
    while (count < limit || trailing > 0) {
      const line = (await input.line(io.signal))?.replace(/\n$/, "");
      if (line === undefined) return;
      const matches = line.match(pattern);
      if (count < limit && (matches !== null) !== inverted) {
        count++;
        trailing = Number(flags.last("A") ?? 0);
        if (!silent) printLines(io.stdout, only ? (matches ?? []) : [line]);
      } else if (trailing-- > 0) io.stdout(`${line}\n`);
    }
  });
  if (flags.has("c")) io.stdout(`${count}\n`);
  return failed ? 2 : Number(count === 0);
};

function lineCount(args: string[]): { count: number; paths: string[] } {
  const flags = readFlags(
    args.map((arg) => arg.replace(/^-(?=\d+$)/, "-n")),
    "n",
  );
  return { count: Number(flags.last("n") ?? 10), paths: flags.operands };
}

export const FILE_PROGRAMS: Record<string, Program> = {
  grep,
  cat: (args, io, device) =>
    eachInput("cat", args, io, device, async (input) => {
      for (let data = await input.some(io.signal); data; data = await input.some(io.signal)) io.stdout(data);
    }),
  head(args, io, device) {
    const { count, paths } = lineCount(args);
    return eachInput("head", paths, io, device, async (input) => {
      for (let left = count; left > 0; left--) {
        const line = await input.line(io.signal);
        if (line === undefined) return;
        io.stdout(line);
      }
    });
  },
  tail(args, io, device) {
    const { count, paths } = lineCount(args);
    return eachInput("tail", paths, io, device, async (input) =>
      io.stdout(
        (await input.all(io.signal))
          .toString()
          .split(/(?<=\n)/)
          .slice(-count)
          .join(""),
      ),
    );
  },
  sha256sum: (args, io, device) =>
    eachInput("sha256sum", args, io, device, async (input, path) =>
      io.stdout(
        `${createHash("sha256")
          .update(await input.all(io.signal))
          .digest("hex")}  ${path}\n`,
      ),
    ),
  rm(args, io, { files }) {
    const flags = readFlags(args);
    let status = 0;
    for (const path of flags.operands) {
      if (files.read(path) && !files.isWritable(path, io)) status = complain(io, `rm: ${path}: Permission denied`);
      else if (!files.remove(path) && !flags.has("f")) status = missing("rm", path, io);
    }
    return status;
  },
  mkdir(args, io, { files }) {
    const [path = ""] = readFlags(args).operands;
    return files.isWritable(path, io) ? files.makeFolder(path) : complain(io, `mkdir: '${path}': Permission denied`);
  },
  rmdir: ([path = ""], io, { files }) =>
    files.removeFolder(path) ? 0 : complain(io, `rmdir: ${path}: Directory not empty`),
  mv(args, io, { files }) {
    const [from = "", to = ""] = readFlags(args).operands;
    const bytes = files.read(from);
    if (!bytes) return missing("mv", from, io);
    if (!files.isWritable(from) || !files.isWritable(to)) return complain(io, `mv: ${to}: Read-only file system`);
    files.remove(from);
    files.write(to, bytes);
    return 0;
  },
  // Files have no modes here.
  chmod: ([, path = ""], io, { files }) => (files.read(path) ? 0 : missing("chmod", path, io)),
  touch(args, io, { files }) {
    const refused = args.find((path) => !files.open(path, io, true));
    return refused ? complain(io, `touch: '${refused}': Read-only file system`) : 0;
  },
  ls(args, io, { files }) {
    const { operands } = readFlags(args);
    let status = 0;
    for (const path of operands.length > 0 ? operands : ["/"]) {
      if (files.read(path) || files.isFolder(path)) printLines(io.stdout, files.read(path) ? [path] : files.list(path));
      else status = missing("ls", path, io);
    }
    return status;
  },
  stat(args, io, { files }) {
    const flags = readFlags(args, "c");
    for (const path of flags.operands) {
      const size = files.read(path)?.length;
      if (size === undefined) return missing("stat", `'${path}'`, io);
      const values: Record<string, unknown> = { n: path, s: size, Y: Math.floor(files.modifiedAt(path) / 1000) };
      io.stdout(
        `${(flags.last("c") ?? "  File: %n\n  Size: %s").replace(/%(.)/g, (_, code: string) => String(values[code] ?? "?"))}\n`,
      );
    }
    return 0;
  },
};

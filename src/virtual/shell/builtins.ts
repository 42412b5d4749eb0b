import { DRIVER } from "../driver/driver.ts";
import { interruptible, Killed } from "../timing.ts";
import { complain, type Exit, type Io, readFlags } from "./program.ts";
import { Shell } from "./shell.ts";

/** Unwinds to the enclosing loop or process. */
export class Jump extends Error {
  constructor(
    readonly to: "exit" | "break" | "continue",
    readonly status = 0,
  ) {
    super(to);
  }
}

type Builtin = (args: string[], io: Io, shell: Shell) => Exit | Promise<Exit>;

const SIGNALS: Record<string, string> = {
  0: "EXIT",
  1: "HUP",
  2: "INT",
  15: "TERM",
};
const ESCAPES: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  f: "\f",
  b: "\b",
  a: "\x07",
  v: "\v",
  "\\": "\\",
};

function unescaped(text: string): string {
  return text.replace(/\\(0?[0-7]{1,3}|.)/g, (whole, code: string) =>
    /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? whole),
  );
}

function jump(to: Jump["to"], status?: number): never {
  throw new Jump(to, status);
}

/** Runs a blocking builtin, which a trapped signal interrupts. */
async function untilSignal(io: Io, shell: Shell, body: (signal: AbortSignal) => Promise<number>): Promise<number> {
  try {
    return await body(AbortSignal.any([io.signal, shell.interruption.signal]));
  } catch (error) {
    if (error instanceof Killed && !io.signal.aborted) return 129;
    throw error;
  }
}

function holds(args: string[], shell: Shell): boolean {
  const [left = "", operator = "", right = ""] = args;
  if (left === "!" && args.length > 1) return !holds(args.slice(1), shell);
  if (args.length < 2) return left !== "";
  if (args.length === 2) {
    if (left === "-z" || left === "-n") return (operator === "") === (left === "-z");
    const size = shell.device.files.read(operator)?.length;
    if (left === "-e" && shell.device.files.isFolder(operator)) return true;
    return left === "-s" ? Boolean(size) : left === "-d" ? shell.device.files.isFolder(operator) : size !== undefined;
  }
  const difference = Number(left) - Number(right);
  const results: Record<string, boolean> = {
    "=": left === right,
    "==": left === right,
    "!=": left !== right,
    "-eq": difference === 0,
    "-ne": difference !== 0,
    "-lt": difference < 0,
    "-le": difference <= 0,
    "-gt": difference > 0,
    "-ge": difference >= 0,
  };
  return results[operator] ?? false;
}

export const BUILTINS = new Map<string, Builtin>(
  Object.entries({
    ":": () => 0,
    true: () => 0,
    false: () => 1,
    test: (args, _io, shell) => Number(!holds(args, shell)),
    "[": (args, _io, shell) => Number(!holds(args.slice(0, -1), shell)),
    break: () => jump("break"),
    continue: () => jump("continue"),
    exit: ([status], _io, shell) => jump("exit", status === undefined ? shell.status : Number(status) & 255),
    eval: (args, io, shell) => shell.evaluate(args.join(" "), io),
    nohup: (args, io, shell) => shell.execute(args, io),
    toybox: (args, io, shell) => shell.execute(args, io),
    async exec(args, io, shell) {
      shell.traps.clear();
      shell.execsNext = true;
      jump("exit", await shell.execute(args, io));
    },
    export(args, _io, shell) {
      for (const assignment of args) shell.assign(assignment);
    },
    sh(args, io, shell) {
      const child = new Shell(shell.device, shell.group);
      args.slice(2).forEach((value, at) => void child.variables.set(String(at), value));
      return child.main(args[0] === "-c" ? args[1] : undefined, io);
    },
    // mksh's echo expands backslashes unless told not to.
    echo(args, io) {
      const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args[0] as string) : "";
      const text = args.slice(flags ? 1 : 0).join(" ");
      io.stdout((flags.includes("E") ? text : unescaped(text)) + (flags.includes("n") ? "" : "\n"));
    },
    print(args, io) {
      const raw = args[0] === "-r";
      const words = args.slice(raw ? 1 : 0);
      const text = words.slice(words[0] === "--" ? 1 : 0).join(" ");
      io.stdout(`${raw ? text : unescaped(text)}\n`);
    },
    printf([format = "", ...values], io) {
      let text = "";
      for (let left = Number.POSITIVE_INFINITY; values.length < left && (values.length > 0 || text === ""); ) {
        left = values.length;
        text += unescaped(format).replace(/%[sdb%]/g, (code) => {
          if (code === "%%") return "%";
          const value = values.shift() ?? "";
          return code === "%d" ? String(Number(value)) : code === "%b" ? unescaped(value) : value;
        });
      }
      io.stdout(text);
    },
    trap([action = "", ...signals], _io, shell) {
      for (const signal of signals) {
        const name = SIGNALS[signal] ?? signal.replace(/^SIG/, "");
        if (action === "-") shell.traps.delete(name);
        else shell.traps.set(name, action);
      }
    },
    read: (args, io, shell) =>
      untilSignal(io, shell, async (signal) => {
        const flags = readFlags(args, "t");
        const limit = flags.has("t") ? [AbortSignal.timeout(Number(flags.last("t")) * 1000)] : [];
        const line = await io.stdin.line(AbortSignal.any([signal, ...limit]));
        const words = (line ?? "").trim().split(/[ \t]+/);
        flags.operands.forEach((name, at, names) => {
          shell.variables.set(name, at === names.length - 1 ? words.slice(at).join(" ") : (words[at] ?? ""));
        });
        return Number(!line?.endsWith("\n"));
      }),
    wait: (pids, io, shell) =>
      untilSignal(io, shell, async (signal) => {
        const jobs = pids.length > 0 ? pids.map((pid) => shell.jobs.get(Number(pid))) : [...shell.jobs.values()];
        const statuses = Promise.all(jobs.map((job) => job?.done ?? 127));
        await interruptible((done) => statuses.then(done), signal);
        return pids.length > 0 ? ((await statuses).at(-1) ?? 0) : 0;
      }),
    kill(args, io, shell) {
      for (const pid of args.filter((arg) => /^\d+$/.test(arg)).map(Number)) {
        if (pid === 0) {
          shell.group.abort();
          jump("exit", 143);
        }
        const job = shell.jobs.get(pid)?.killer ?? shell.device.jobs.get(pid);
        if (job || pid === shell.pid) {
          if (args[0] === "-0") continue;
          if (job) job.abort(SIGNALS[args[0]?.slice(1) ?? ""] ?? "TERM");
          else shell.hangUp();
        } else if (pid === shell.device.driver?.pid) {
          if (args[0] !== "-0") shell.device.activities.kill(DRIVER);
        } else {
          const exists = [...shell.device.activities.processes.values()].some((process) => process.pid === pid);
          return complain(
            io,
            `/system/bin/sh: kill: ${pid}: ${exists ? "Operation not permitted" : "No such process"}`,
          );
        }
      }
      return 0;
    },
    async timeout(args, io, shell) {
      const start = args.findIndex((arg, at) => /^[\d.]+s?$/.test(arg) && !/^-[sk]$/.test(args[at - 1] ?? ""));
      const expiry = new AbortController();
      const cancel = shell.device.timing.after(Number.parseFloat(args[start] ?? "0") * 1000, () => expiry.abort());
      // The command runs in the child that `timeout` has forked.
      const { execsNext } = shell;
      shell.execsNext = true;
      try {
        return await shell.execute(args.slice(start + 1), {
          ...io,
          signal: AbortSignal.any([io.signal, expiry.signal]),
        });
      } catch (error) {
        if (error instanceof Killed && expiry.signal.aborted) return 124;
        throw error;
      } finally {
        shell.execsNext = execsNext;
        cancel();
      }
    },
  } satisfies Record<string, Builtin>),
);

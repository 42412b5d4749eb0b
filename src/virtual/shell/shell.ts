import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import { PROGRAMS } from "../programs/list.ts";
import { interruptible, Killed } from "../timing.ts";
import { BUILTINS, Jump } from "./builtins.ts";
import { heldUntil } from "./held-output.ts";
import {
  type Command,
  Incomplete,
  parseScript,
  type Redirection,
  type Script,
  ShellSyntaxError,
  type Word,
} from "./parse.ts";
import { childrenOf, isOneCommand } from "./processes.ts";
import { complain, type Io, type Output } from "./program.ts";

/** How long an overloaded device takes to start one program. */
const STALL_MS = 12_000;

export interface Job {
  done: Promise<number>;
  killer: AbortController;
  /** adbd keeps a stream open for as long as any process holds its output. */
  holdsOutput: boolean;
}

/** The device's `sh`. */
export class Shell {
  variables = new Map([
    ["HOME", "/"],
    ["USER", "shell"],
    ["TMPDIR", "/data/local/tmp"],
    ["PATH", "/system/bin"],
  ]);
  readonly traps = new Map<string, string>();
  readonly jobs = new Map<number, Job>();
  status = 0;
  /** Aborts on a trapped signal, which interrupts `read` and `wait`. */
  interruption = new AbortController();
  /** The next program takes this process over, and needs no fork. */
  execsNext = false;
  private readonly killer = new AbortController();

  constructor(
    readonly device: Device,
    /** Aborting it kills the process group, which adbd makes anew for each stream. */
    readonly group: AbortController,
    readonly pid = device.nextPid(),
  ) {}

  /** Runs `source`, or else the commands on stdin, as a whole process. */
  main(source: string | undefined, io: Io): Promise<number> {
    this.device.countProcesses("sh", 1);
    return this.asProcess(io, (own) => (source === undefined ? this.readCommands(own) : this.evaluate(source, own)));
  }

  hangUp(): void {
    if (this.traps.has("HUP")) this.interruption.abort();
    else this.killer.abort();
  }

  async evaluate(source: string, io: Io): Promise<number> {
    return this.run(parseScript(source), io);
  }

  /** Runs a builtin or a program. */
  async execute(argv: string[], io: Io): Promise<number> {
    const [path = "", ...args] = argv;
    const name = path.replace(/^\/system\/bin\//, "");
    const builtin = BUILTINS.get(name);
    const forks = (builtin && name !== "timeout") || this.execsNext ? 0 : 1;
    this.device.countProcesses(name, forks + childrenOf(name));
    if (builtin) return (await builtin(args, io, this)) ?? 0;
    const program = PROGRAMS.get(name);
    this.device.record(program ? { kind: "command", argv } : { kind: "unknown", what: argv.join(" ") });
    if (!program) return complain(io, `/system/bin/sh: ${name}: inaccessible or not found`, 127);
    await this.device.timing.spend("startProgram", io.signal);
    if (name === "dumpsys" && this.device.faults.take("slow-command"))
      await this.device.timing.sleep(STALL_MS, io.signal);
    return (await program(args, { ...io, variable: (name) => this.variable(name) }, this.device)) ?? 0;
  }

  private async asProcess(io: Io, body: (io: Io) => Promise<number>): Promise<number> {
    const ended = (error: unknown): number => {
      if (error instanceof Jump) return error.status;
      if (error instanceof Killed) return 129;
      if (error instanceof ShellSyntaxError) return complain(io, `/system/bin/sh: ${error.message}`);
      throw error;
    };
    const kill = (): void => this.killer.abort(io.signal.reason);
    io.signal.addEventListener("abort", kill);
    const status = await body({ ...io, signal: this.killer.signal }).catch(ended);
    await this.runHangUpTrap(io).catch(ended);
    await this.evaluate(this.traps.get("EXIT") ?? "", io).catch(ended);
    io.signal.removeEventListener("abort", kill);
    return status;
  }

  private async readCommands(io: Io): Promise<number> {
    let source = "";
    for (let line = await io.stdin.line(io.signal); line !== undefined; line = await io.stdin.line(io.signal)) {
      source += line;
      try {
        await this.evaluate(source, io);
        source = "";
      } catch (error) {
        if (!(error instanceof Incomplete)) throw error;
      }
    }
    return this.evaluate(source, io);
  }

  private async run(script: Script, io: Io): Promise<number> {
    for (const { pipelines, background } of script) {
      if (background) {
        this.startJob([{ pipelines, background: false }], io);
        continue;
      }
      for (const { joiner, negated, commands } of pipelines) {
        if (io.signal.aborted) throw new Killed();
        if (joiner && (joiner === "&&") !== (this.status === 0)) continue;
        const status = await this.pipeline(commands, io);
        this.status = negated ? Number(status === 0) : status;
        await this.runHangUpTrap(io);
      }
    }
    return this.status;
  }

  private async runHangUpTrap(io: Io): Promise<void> {
    if (!this.interruption.signal.aborted) return;
    this.interruption = new AbortController();
    await this.evaluate(this.traps.get("HUP") ?? "", io);
  }

  private startJob(script: Script, io: Io): void {
    const killer = new AbortController();
    const redirected =
      script[0]?.pipelines
        .at(-1)
        ?.commands.at(-1)
        ?.redirections.map((each) => each.descriptor) ?? [];
    // A job outlives its shell: only `kill` and the device's end stop it.
    const signal = AbortSignal.any([killer.signal, this.group.signal, this.device.running]);
    const done = this.fork({ ...io, stdin: Pipe.of(), signal }, script);
    const pid = this.device.nextPid();
    this.jobs.set(pid, {
      done,
      killer,
      holdsOutput: !(redirected.includes(1) && redirected.includes(2)),
    });
    this.device.jobs.set(pid, killer);
    void done.finally(() => this.device.jobs.delete(pid));
    this.variables.set("!", String(pid));
    this.status = 0;
  }

  private fork(io: Io, body: Script | Command): Promise<number> {
    this.device.countProcesses("fork", 1);
    const child = new Shell(this.device, this.group, this.pid);
    child.variables = new Map(this.variables);
    child.status = this.status;
    child.execsNext = isOneCommand(body);
    return child.asProcess(io, (own) => (Array.isArray(body) ? child.run(body, own) : child.command(body, own)));
  }

  private async pipeline(commands: Command[], io: Io): Promise<number> {
    if (commands.length === 1) return this.command(commands[0] as Command, io);
    const pipes = commands.slice(1).map(() => new Pipe());
    const readerGone = commands.map(() => false);
    const statuses = commands.map(async (command, at) => {
      const brokenPipe = new AbortController();
      const next = pipes[at];
      const stdout: Output = next ? (data) => (readerGone[at + 1] ? brokenPipe.abort() : next.write(data)) : io.stdout;
      const kill = (): void => brokenPipe.abort();
      io.signal.addEventListener("abort", kill);
      const stage = {
        ...io,
        stdin: pipes[at - 1] ?? io.stdin,
        stdout,
        signal: brokenPipe.signal,
      };
      const status = await this.fork(stage, command);
      io.signal.removeEventListener("abort", kill);
      readerGone[at] = true;
      const held = heldUntil(stdout);
      if (held) void held.then(() => next?.end());
      else next?.end();
      return status;
    });
    return (await Promise.all(statuses)).at(-1) ?? 0;
  }

  private async command(command: Command, outer: Io): Promise<number> {
    const io = command.redirections.length > 0 ? { ...outer } : outer;
    for (const redirection of command.redirections) {
      const problem = this.redirect(redirection, (await this.expand([redirection.target], outer)).join(" "), io);
      if (problem) return complain(io, `/system/bin/sh: ${problem}`);
    }
    switch (command.kind) {
      case "simple":
        // A bare `exec` keeps its redirections for the rest of the shell.
        if (command.words.length === 1 && literalStart(command.words[0]) === "exec") {
          Object.assign(outer, io);
          return 0;
        }
        return this.simple(command.words, io);
      case "group":
        return this.run(command.script, io);
      case "subshell":
        return this.fork(io, command.script);
      case "if": {
        const branch = (await this.run(command.condition, io)) === 0 ? command.yes : command.no;
        return branch.length > 0 ? this.run(branch, io) : 0;
      }
      case "for": {
        const values = await this.expand(command.words, io);
        return this.loop(command.script, io, async () => {
          const value = values.shift();
          if (value !== undefined) this.variables.set(command.name, value);
          return value !== undefined;
        });
      }
      default:
        return this.loop(
          command.script,
          io,
          async () => ((await this.run(command.condition, io)) === 0) === (command.kind === "while"),
        );
    }
  }

  private async loop(script: Script, io: Io, again: () => Promise<boolean>): Promise<number> {
    let status = 0;
    while (await again()) {
      try {
        status = await this.run(script, io);
      } catch (error) {
        if (!(error instanceof Jump) || error.to === "exit") throw error;
        if (error.to === "break") break;
      }
      // A busy loop must not starve the other devices in this process.
      await this.device.timing.sleep(1, io.signal);
    }
    return status;
  }

  private async simple(words: Word[], io: Io): Promise<number> {
    const first = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(literalStart(word)));
    const assignments = first < 0 ? words : words.slice(0, first);
    for (const word of assignments) {
      const [assignment = ""] = await this.expand([word.map((part) => ({ ...part, quoted: true }))], io);
      this.assign(assignment);
    }
    const argv = await this.expand(words.slice(assignments.length), io);
    if (argv.length > 0) return this.execute(argv, io);
    return words.flat().some((part) => part.kind === "output") ? this.status : 0;
  }

  assign(assignment: string): void {
    const equals = assignment.indexOf("=");
    if (equals > 0) this.variables.set(assignment.slice(0, equals), assignment.slice(equals + 1));
  }

  private redirect({ descriptor, operator }: Redirection, target: string, io: Io): string | undefined {
    if (operator === "<&") return undefined;
    if (operator === "<") {
      const content = target === "/dev/null" ? "" : this.device.files.read(target);
      if (content === undefined) return `can't open ${target}: No such file or directory`;
      io.stdin = Pipe.of(content);
      return undefined;
    }
    const duplicate = target === "1" ? io.stdout : target === "2" ? io.stderr : () => {};
    const output = operator === ">&" ? duplicate : this.device.files.open(target, io, operator === ">>");
    if (!output) return `can't create ${target}: Read-only file system`;
    if (descriptor === 1) io.stdout = output;
    if (descriptor === 2) io.stderr = output;
    return undefined;
  }

  private async expand(words: Word[], io: Io): Promise<string[]> {
    const fields: string[] = [];
    for (const word of words) {
      let field: string | undefined;
      for (const part of word) {
        const text =
          part.kind === "text"
            ? part.text
            : part.kind === "variable"
              ? this.variable(part.name) || (part.fallback ?? "")
              : await this.capture(part.script, io);
        if (part.quoted || part.kind === "text") {
          field = (field ?? "") + text;
          continue;
        }
        text.split(/[ \t\n]+/).forEach((piece, at) => {
          if (at > 0 && field !== undefined) fields.push(field);
          if (at > 0) field = undefined;
          if (piece) field = (field ?? "") + piece;
        });
      }
      if (field !== undefined) fields.push(field);
    }
    return fields;
  }

  private variable(name: string): string | undefined {
    return name === "?" ? String(this.status) : name === "$" ? String(this.pid) : this.variables.get(name);
  }

  private async capture(script: Script, io: Io): Promise<string> {
    const output = new Pipe();
    this.status = await this.fork({ ...io, stdout: output.write }, script);
    const held = heldUntil(output.write);
    if (held) await interruptible((done) => held.then(done), io.signal);
    output.end();
    return (await output.all()).toString().replace(/\n+$/, "");
  }
}

function literalStart(word: Word | undefined): string {
  const part = word?.[0];
  return part?.kind === "text" && !part.quoted ? part.text : "";
}

import type { Ask, Progress } from "./ask.ts";
import type { Command } from "./command.ts";
import type { ExitCode } from "./failure.ts";
import type { Env } from "./runtime.ts";
import type { Tools } from "./tools.ts";

/** What a front end hands to a command. */
export interface CommandContext {
  /** Every command, for those that list or run others. */
  catalogue: readonly Command[];
  /** Undefined when nobody can be asked. */
  ask: Ask | undefined;
  /** The caller is a model that may not approve a risky action, so its word only has `ask` put that to the user. */
  onlyUserApproves?: boolean;
  progress: Progress;
  signal: AbortSignal;
  env: Env;
  cwd: string;
  /** `person` when the answer will be rendered as text; `model` for MCP's lean answers; otherwise `program`. */
  audience: "person" | "model" | "program";
  /** Reads standard input, for a `-` argument. Undefined where the front end owns it. */
  readStdin: (() => Promise<string>) | undefined;
  /**
   * The passwords that generation sessions have typed, by session and variable. A server has it, because its client
   * cannot set a variable for later calls.
   */
  typedPasswords?: Map<string, Map<string, string>>;
  /** What runs a Journey's `run` steps, with the manifests and the permissions that the user gave the front end. */
  tools?: Tools;
  /** Prints the answer at once, for a command that runs on until it is stopped. Only `--json` has this. */
  answerEarly?(answer: Answer): void;
}

export interface Answer {
  exitCode: ExitCode;
}

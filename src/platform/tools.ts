/** What a Journey's `run` steps need of the harness, which lies above the engine. A front end hands it down. */

export interface Tools {
  /** The flags that give another TapHound process the same tools. A server has none. */
  flags?: string[];
  /**
   * Finds a capability of the project, and fails unless it can and may run. Nothing is started. `input` is the step's,
   * with no variable filled in, so it is safe to show to the user.
   */
  open(capability: string, request: { root: string; input: object; keepsSecret: boolean }): Promise<OpenTool>;
}

/** What tools keep from one step of a run to the next. It is disposed of after the teardown. */
export type Held = Map<string, Disposable>;

export interface OpenTool {
  /** Its manifest says that it has no side effect. */
  changesNothing: boolean;
  /** Throws if the input is bad, or the program cannot be started. Without `held`, the step is no part of a whole run. */
  run(input: object, signal: AbortSignal, held?: Held): Promise<ToolResult>;
}

/** Nothing in it is masked. */
export interface ToolResult {
  /** Undefined if it printed no JSON. */
  output: unknown;
  stdout: string;
  stderr: string;
  /** Set if it failed: "exited with 1". */
  problem?: string;
  /** What to do about that problem, in place of the failure code's own hint. */
  hint?: string;
  /** Set if it is a check, and says that the app is wrong. */
  untrue?: string;
  /** The values in `output` that are credentials, by their key or their shape. */
  credentials: string[];
  /** Takes out of a text whatever looks like a credential. */
  redact(text: string): string;
}

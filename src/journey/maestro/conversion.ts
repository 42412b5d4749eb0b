import { Failure } from "../../platform/failure.ts";
import type { Block } from "./block.ts";
import type { Call } from "./call.ts";
import { Filler } from "./fill.ts";
import type { FlowFile } from "./flow-file.ts";
import { type Place, type Problem, Refusal } from "./problem.ts";
import { type Env, Inputs } from "./scope.ts";
import type { OpenSandbox } from "./script/sandbox.ts";
import { type ScriptSite, Scripts } from "./script/scripts.ts";
import type { SelectorContext } from "./selector.ts";

/** What a conversion needs from outside. Paths are absolute, and the readers throw a Refusal or a Failure. */
export interface Workspace {
  readFlow(path: string): FlowFile;
  readScript(path: string): string;
  /** Git ignores it, as it does a file of passwords. So neither it nor its values may be copied beside the Journeys. */
  isPrivate(path: string): boolean;
  /** The path in the project at which a run finds the file: a copy, unless it is private. */
  copyOf(path: string): string;
  openSandbox: OpenSandbox;
  screen: Call["screen"];
  /** What Maestro's `-e` would set. */
  env: Env;
}

/** Where a command stands: its file, the callers of that file, the variables in force and the steps being built. */
export interface CallSite {
  file: FlowFile;
  callers: readonly string[];
  appId: string | undefined;
  env: Env;
  block: Block;
  /** How many loops of the Journey it stands in. */
  loops: number;
}

/** What the commands of one flow share while they are converted. */
export class Conversion implements Disposable {
  readonly workspace: Workspace;
  readonly inputs = new Inputs();
  readonly scripts: Scripts;
  readonly switches: Call["switches"] = {};
  /** The flows that it runs. */
  readonly subflows = new Set<string>();
  readonly #problems = new Map<string, Problem>();
  appId: string | undefined;
  hasNamedApp = false;
  commands = 0;
  depth = 0;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.scripts = new Scripts(workspace.openSandbox, this.inputs);
  }

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  /** All that one command needs to fill in its texts, run a script or read a selector. */
  contextAt(place: Place, { env, block, callers }: CallSite): ScriptSite & SelectorContext & { filler: Filler } {
    const site = { env, block, isSubflow: callers.length > 1, note: (message: string) => this.note(place, message) };
    return { ...site, inputs: this.inputs, filler: new Filler(this.inputs, this.scripts, site) };
  }

  /** A problem in `work` is noted, and the conversion goes on, so that one import names them all. */
  attempt(place: Place, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof Refusal)
        this.#report({ ...(error.place ?? place), kind: error.kind, message: error.message });
      else if (error instanceof Failure) this.#report({ ...place, kind: "invalid", message: error.message });
      else throw error;
    }
  }

  note(place: Place, message: string): void {
    this.#report({ ...place, kind: "note", message });
  }

  [Symbol.dispose](): void {
    this.scripts[Symbol.dispose]();
  }

  /** A problem of a subflow that runs twice is reported once. */
  #report(problem: Problem): void {
    this.#problems.set(JSON.stringify(problem), problem);
  }
}

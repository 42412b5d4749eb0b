/** The run that a session has going on its device, from one command to the next: its values, and its `teardown`. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { RunStepsSchema } from "../../journey/step-schema.ts";
import { jsonText, writeFileAtomic } from "../../platform/files.ts";
import type { Env } from "../../platform/runtime.ts";
import { validate } from "../../platform/validate.ts";
import { readJson } from "../../workspace/json-file.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import type { Session } from "../session/schema.ts";
import { askHolder, END, GIVE, startHolder } from "./holder.ts";

const ValuesSchema = v.array(v.tuple([v.string(), v.string()]));

const PublicSchema = v.object({
  values: ValuesSchema,
  secretNames: v.array(v.string()),
  /** The variables that were declared for a step to set. They need no value from outside. */
  setBySteps: v.array(v.string()),
  /** Set from the run's `setup` until its `teardown` has run. */
  teardown: v.optional(RunStepsSchema),
});

const FileSchema = v.object({ version: v.literal(1), ...PublicSchema.entries, holder: v.optional(v.string()) });

/** It is never written to a file. */
interface Hidden {
  values: [string, string][];
  /** Every secret that a step has brought back, in earlier runs too, since the app may still show it. */
  masks: string[];
}

export interface LiveRun extends v.InferOutput<typeof PublicSchema> {
  hidden: Hidden;
  /** The hidden part went with the process that held it. */
  lost?: boolean;
}

export function newLiveRun(setBySteps: Iterable<string> = []): LiveRun {
  return { values: [], secretNames: [], setBySteps: [...setBySteps], hidden: { values: [], masks: [] } };
}

/** Keeps a session's live run. Its file lies beside the session's folder, since that becomes the published bundle. */
export class LiveRunStore {
  readonly #path: string;
  readonly #env: Env;
  #holder: string | undefined;
  #held: string | undefined;
  #written: string | undefined;

  constructor(root: string, id: string, env: Env) {
    this.#path = join(root, WORKSPACE.generations, ".values", `${id}.json`);
    this.#env = env;
  }

  /** A session that has no file began with its own `variables`. */
  async load({ variables }: Pick<Session, "variables">): Promise<LiveRun> {
    if (!existsSync(this.#path)) return { ...newLiveRun(), values: Object.entries(variables) };
    const stored = validate(FileSchema, readJson(this.#path), this.#path, "INVALID_SESSION");
    const { version: _, holder, ...open } = stored;
    this.#written = jsonText(stored);
    this.#holder = holder;
    this.#held = holder && (await askHolder(holder, GIVE));
    const hidden: Hidden | null = JSON.parse(this.#held ?? "null");
    return { ...open, hidden: hidden ?? newLiveRun().hidden, lost: !!holder && !hidden };
  }

  async save({ hidden, lost, ...open }: LiveRun): Promise<void> {
    const write = (): void => {
      const text = jsonText({ version: 1, ...open, holder: this.#holder });
      if (text !== this.#written) writeFileAtomic(this.#path, text);
      this.#written = text;
    };
    const secrets = JSON.stringify(hidden);
    if (lost) return write();
    if (this.#held === undefined) this.#holder = undefined;
    if (hidden.masks.length + hidden.values.length > 0 && secrets !== this.#held) {
      // Should no holder start, the file says that there were secrets, and so the next command finds them lost.
      const running = this.#holder;
      this.#holder ??= "none";
      write();
      this.#holder = running ?? (await startHolder(this.#path, this.#env));
      this.#held = await askHolder(this.#holder, secrets);
    }
    write();
  }

  async discard(): Promise<void> {
    if (this.#holder) await askHolder(this.#holder, END);
    rmSync(this.#path, { force: true });
  }
}

import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Variables } from "../../journey/schema.ts";
import { type Step, StepSchema } from "../../journey/step-schema.ts";
import { placeholder } from "../../journey/template.ts";
import { mapOwnStepTexts, mapTexts, type TextChange, type TextHolder } from "../../journey/texts.ts";
import type { FRESH_NAMES } from "../../journey/variable-uses.ts";
import { fillText, fillVariables } from "../../journey/variables.ts";
import { Failure } from "../../platform/failure.ts";
import type { Held } from "../../platform/tools.ts";
import { validate } from "../../platform/validate.ts";
import type { Secrets } from "../../secrets/secrets.ts";

function freshValues(): Record<(typeof FRESH_NAMES)[number], string> {
  return { runId: crypto.randomUUID(), timestamp: new Date().toISOString(), randomHex: bytesToHex(randomBytes(16)) };
}

/** The variables of one run, as they stand. A text is filled in once, just before its step, so a value stays text. */
export class RunValues {
  readonly secrets: Secrets;
  /** The secrets that were not known when the run began. */
  readonly learned = new Set<string>();
  /** The fresh values that the run began with. */
  readonly fresh = freshValues();
  /** Set for a whole run, from its `setup` to its `teardown`. */
  held: Held | undefined;
  readonly #values: Map<string, string>;
  readonly #secretNames: Set<string>;

  /** `values` are those to begin with. A fresh variable that is not among them gets a new value. */
  constructor(secrets: Secrets, declared: Variables = {}, values: Iterable<[string, string]> = []) {
    this.secrets = secrets;
    this.#secretNames = new Set(Object.keys(declared).filter((name) => declared[name]?.secret));
    this.#values = new Map(Object.entries(this.fresh));
    for (const [name, value] of values) {
      this.set(name, value);
      if (Object.hasOwn(this.fresh, name) && !Object.hasOwn(declared, name))
        Object.assign(this.fresh, { [name]: value });
    }
    this.learned.clear();
  }

  get all(): ReadonlyMap<string, string> {
    return this.#values;
  }

  isSecret(name: string): boolean {
    return this.#secretNames.has(name);
  }

  /** A variable that has once been secret stays so, and its earlier values stay masked. */
  set(name: string, value: string, { secret = false } = {}): void {
    if (secret) this.makeSecret(name);
    if (this.isSecret(name)) this.learn(value, placeholder(name));
    this.#values.set(name, value);
  }

  /** Masks a value from now on, and in the evidence of earlier steps. */
  learn(secret: string, standIn?: string): void {
    this.secrets.add(secret, standIn);
    if (secret) this.learned.add(secret);
  }

  makeSecret(name: string): void {
    this.#secretNames.add(name);
  }

  /** Fails for a variable that has no value. */
  fill<T extends TextHolder>(holder: T): T {
    return mapTexts(holder, this.#fillText);
  }

  /** For a look ahead: a variable that has no value yet stays as it is written. */
  preview<T extends TextHolder>(holder: T): T {
    return fillVariables(holder, this.#values);
  }

  /** The step as it is to run. The steps inside it are filled in when their turn comes. */
  fillStep(step: Step): Step {
    let changed = false;
    const filled = mapOwnStepTexts(step, (text, kind) => {
      const result = this.#fillText(text, kind);
      changed ||= result !== text;
      return result;
    });
    // A value of white space leaves a locator empty, which must not come to match everything.
    const inFile = filled.action === "bridge" ? withoutFlowPackage(filled) : filled;
    if (changed) validate(StepSchema, inFile, `The ${step.action} step, with its variables filled in`);
    return filled;
  }

  readonly #fillText: TextChange = (text, kind) =>
    fillText(text, kind, (name) => {
      const value = this.#values.get(name);
      if (value !== undefined) return value;
      throw new Failure("CONFIG_INVALID", `${placeholder(name)} has no value: no step that sets it has run.`, {
        hint: `Give ${name} a default under \`variables\`, or set it outside the group that was skipped.`,
      });
    });
}

function withoutFlowPackage({ flowPackageName: _, ...step }: Step & { action: "bridge" }): Step {
  return step;
}

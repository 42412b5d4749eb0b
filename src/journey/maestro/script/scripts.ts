/**
 * The JavaScript of one flow. Each piece is tried at import. If it touches nothing that only a run can know, it is settled,
 * and its value is written into the Journey. Otherwise it becomes a `run` step.
 */
import { quote, shorten } from "../../../platform/text.ts";
import type { When } from "../../actions/when.ts";
import { namesIn, placeholder, templateOf } from "../../template.ts";
import type { Block, DraftStep } from "../block.ts";
import { Refusal, unsupported } from "../problem.ts";
import { type Env, type Inputs, plainText } from "../scope.ts";
import { ASSERT_TRUE, EVAL_SCRIPT, isTrue, RUN_SCRIPT, type ScriptInput } from "./capabilities.ts";
import { type Code, comparisonIn, joinedParts, onlyAsksIfSet, readCode } from "./code.ts";
import { KnownOutput } from "./known-output.ts";
import { LastingNames } from "./lasting-names.ts";
import type { Evaluation, OpenSandbox, Sandbox } from "./sandbox.ts";

/** One that takes longer is sleeping or computing, and is left to the run. */
const LIMIT_MS = 1_000;
const FLOW_LIMIT_MS = 5_000;
const CONSTANT_CASE = /^[A-Z][A-Z0-9_]+$/;

/** Where a piece stands. */
export interface ScriptSite {
  env: Env;
  block: Block;
  isSubflow: boolean;
  note(message: string): void;
}

interface ScriptFile {
  label: string;
  /** Gives the path at which a run finds it. */
  copy(): string;
  /** Its values must not be written into the Journey. */
  isPrivate: boolean;
}

/** What a trial takes for the things that only a run can know. */
interface Guesses {
  /** For a name that no `env` fixes. Null if there is no guess. */
  name?(name: string, template: string | undefined): string | undefined | null;
  oldOutput?: boolean;
}

export class Scripts implements Disposable {
  readonly output = new KnownOutput();
  readonly lasting = new LastingNames();
  /** What `maestro.copiedText` is, as a template. */
  copiedText: string | undefined;
  /** Whether a `run` step uses `output`. If none does, the settled scripts need not run again. */
  needsOutput = false;
  readonly #open: OpenSandbox;
  readonly #inputs: Inputs;
  #sandbox: Sandbox | undefined;
  #globals: Set<string> | undefined;
  #leftMs = FLOW_LIMIT_MS;
  /** The names in the functions that `output` may hold, which read them when they are called. */
  readonly #laterNames = new Set<string>();
  #laterCopies = false;
  /** The variables that already hold an expression's value. */
  readonly #values = new Map<string, string>();

  constructor(open: OpenSandbox, inputs: Inputs) {
    this.#open = open;
    this.#inputs = inputs;
  }

  /** For commands that a run may pass over or, with `repeats`, meet again after they have changed something. */
  inBranch(convert: () => void, { repeats = false } = {}): void {
    if (repeats) this.output.forget("all");
    this.#values.clear();
    this.output.inBranch(convert);
    this.#values.clear();
  }

  /** The value of `${source}`, as a template. */
  text(source: string, site: ScriptSite): string {
    if (source === "maestro.copiedText" && this.copiedText !== undefined) return this.copiedText;
    const code = readCode(source);
    const settled = this.#settle(code, site);
    if (settled !== undefined) return templateOf([settled]);
    const name = code.expression?.type === "Identifier" ? this.#inputs.lookUp(source, site.env) : undefined;
    if (name !== undefined) return name;
    const isPure = !code.mayChangeObjects && code.assignedKeys.size === 0;
    const parts = isPure ? joinedParts(code) : undefined;
    if (parts) return parts.map((part) => this.text(part, site)).join("");
    if (code.strings.some((text) => /\.[*+]/.test(text)))
      site.note(`the value of ${quote(shorten(source, 60))} is known only in a run, so it is matched as plain text`);
    const key = JSON.stringify(this.#inputOf(code, site));
    const kept = this.#values.get(key);
    if (kept) return placeholder(kept);
    const variable = this.#inputs.setByStep(source);
    this.#leave(code, site, { into: { [variable]: "/text" } });
    if (isPure && !code.names.has("maestro")) this.#values.set(key, variable);
    return placeholder(variable);
  }

  /** Its value, if that is the same in every run. */
  sureValue(source: string, site: ScriptSite): string | undefined {
    return this.#settle(readCode(source), site);
  }

  /** The value that it has when the caller sets nothing, for a key that cannot hold a variable. */
  guess(source: string, site: ScriptSite, { oldOutput }: Guesses): string | undefined {
    const code = readCode(source);
    if (code.assignedKeys.size > 0) return undefined;
    const name: Guesses["name"] = (each, template = this.#inputs.hasDefault(each) ? placeholder(each) : undefined) =>
      template === undefined ? undefined : (plainText(this.#inputs.withDefaults(template)) ?? null);
    const text = this.#try(code, site, { name, oldOutput })?.text;
    return text === "undefined" || text === "NaN" ? undefined : text;
  }

  /** Whether `${source}` is true, or the condition under which it is. `variable` is the one to keep the answer in. */
  condition(source: string, site: ScriptSite, variable?: string): boolean | When {
    const code = readCode(source);
    const settled = variable ? undefined : this.#settle(code, site);
    if (settled !== undefined) return isTrue(settled);
    const comparison = variable ? undefined : comparisonIn(code);
    if (comparison) {
      const { name, text, equal } = comparison;
      const template = site.env.get(name) ?? this.#inputs.optional(name);
      const [only] = namesIn(template);
      if (only && template === placeholder(only))
        return { variable: only, [equal ? "equals" : "notEquals"]: templateOf([text]) };
    }
    const holds = variable ?? this.#inputs.setByStep("holds");
    this.#leave(code, site, { into: { [holds]: "/holds" } });
    return { variable: holds, equals: true };
  }

  /** For `evalScript`, and with `file` for `runScript`. */
  run(source: string, site: ScriptSite, file?: ScriptFile): void {
    const code = readCode(source, file?.label);
    if (this.#onlyChecksEnv(code, site, ({ error }) => error === undefined)) return;
    if (this.#settle(code, site, file) === undefined) this.#leave(code, site, {}, file?.copy);
  }

  assert(source: string, site: ScriptSite): void {
    const code = readCode(source);
    if (this.#onlyChecksEnv(code, site, ({ text }) => isTrue(text ?? ""))) return;
    const settled = this.#settle(code, site);
    if (settled !== undefined && isTrue(settled)) return;
    if (settled === undefined) this.#leave(code, site, { capability: ASSERT_TRUE });
    else
      site.block.addAnywhere({
        action: "run",
        capability: ASSERT_TRUE,
        description: templateOf([source]),
        input: { script: "false" },
      });
  }

  [Symbol.dispose](): void {
    this.#sandbox?.[Symbol.dispose]();
  }

  /** A script that only fails unless some names were given becomes a rule of the Journey: it does not start without them. */
  #onlyChecksEnv(code: Code, site: ScriptSite, passes: (result: Evaluation) => boolean): boolean {
    if (code.names.has("output") || site.block.isConditional) return false;
    const open = this.#freeNames(code).filter((name) => !site.env.has(name));
    if (open.length === 0 || !open.every((name) => onlyAsksIfSet(code, name))) return false;
    const passesWithout = (missing?: string): boolean | undefined => {
      const name: Guesses["name"] = (each, template) => (template ? null : each === missing ? undefined : "given");
      const result = this.#try(code, site, { name });
      return result && passes(result);
    };
    if (!passesWithout() || open.some((name) => passesWithout(name) !== false)) return false;
    for (const name of open) this.#inputs.require(name);
    return true;
  }

  /** Its value, if that is the same in every run. */
  #settle(code: Code, site: ScriptSite, file?: ScriptFile): string | undefined {
    const unknown = code.fakerCalls.find(
      (call) => this.#evaluate(`typeof faker.${call}`, () => {}).text !== "function",
    );
    if (unknown) throw new Refusal("javascript", `faker.${unknown} is not among the fakers that TapHound has`);
    if (/multipartForm/.test(code.source) && /filePath/.test(code.source))
      unsupported("a script cannot upload a file, since it can read none");
    if (code.definesFunction && code.names.has("output")) {
      for (const name of this.#freeNames(code)) this.#laterNames.add(name);
      this.#laterCopies ||= code.names.has("maestro");
    }
    const change = this.output.changeBy(code);
    // A subflow tests which of its parameters the caller gave. A name in capitals may come from the command line.
    const leftOut = new Set<string>();
    const name: Guesses["name"] = (each, template) =>
      template === undefined && site.isSubflow && !CONSTANT_CASE.test(each) ? void leftOut.add(each) : null;
    const result = file?.isPrivate ? undefined : this.#try(code, site, { name });
    if (result?.error !== undefined && leftOut.size === 0 && !site.block.isConditional)
      throw new Refusal(
        "javascript",
        `${quote(shorten(file?.label ?? code.source, 80))} fails: ${shorten(result.error, 200)}`,
      );
    if (result?.text === undefined) {
      if (change) this.output.forget(change);
      return undefined;
    }
    for (const each of leftOut) site.note(`no env sets ${each}, so it is taken to be undefined`);
    if (change) {
      this.output.settle(change);
      this.#values.clear();
      site.block.addSettled(this.#stepOf(code, site, {}, file?.copy, leftOut));
    }
    return result.text;
  }

  /** Undefined if it touched something that only a run can know. */
  #try(code: Code, { env }: ScriptSite, guesses: Guesses): Evaluation | undefined {
    let isOpen = false;
    const giveUp = (): never => {
      isOpen = true;
      throw new Error("only a run can know this");
    };
    const host = (what: string, detail: unknown): unknown => {
      if (what === "write") return this.output.wrote(...(detail as [string, boolean]));
      if (what === "read")
        return guesses.oldOutput || this.output.isKnown((detail as string) ?? undefined) ? undefined : giveUp();
      if (what === "copiedText") return this.copiedText && (plainText(this.copiedText) ?? giveUp());
      if (what !== "env") return giveUp();
      const template = env.get(detail as string);
      const value =
        (template === undefined ? undefined : plainText(template)) ?? guesses.name?.(detail as string, template);
      return value === null ? giveUp() : value;
    };
    const result = this.#evaluate(code.source, host, () => isOpen);
    return isOpen || result.isCutShort ? undefined : result;
  }

  #evaluate(source: string, host: (what: string, detail: unknown) => unknown, isOver?: () => boolean): Evaluation {
    if (this.#leftMs <= 0) unsupported(`its scripts take over ${FLOW_LIMIT_MS / 1000} s at import`);
    this.#sandbox ??= this.#open({ isImport: true });
    const start = performance.now();
    const result = this.#sandbox.evaluate(source, host, LIMIT_MS, isOver);
    this.#leftMs -= performance.now() - start;
    return result;
  }

  /** Leaves the piece to the run. */
  #leave(code: Code, site: ScriptSite, keys: object, copy?: () => string): void {
    const change = this.output.changeBy(code);
    if (change) {
      this.output.forget(change);
      this.#values.clear();
    }
    this.needsOutput ||= code.names.has("output");
    site.block.addAnywhere(this.#stepOf(code, site, keys, copy));
  }

  #stepOf(code: Code, site: ScriptSite, keys: object, copy?: () => string, leftOut?: Set<string>): DraftStep {
    const { script, ...input } = this.#inputOf(code, site, leftOut);
    const capability = copy ? RUN_SCRIPT : EVAL_SCRIPT;
    return { action: "run", capability, input: { ...(copy ? { file: copy() } : { script }), ...input }, ...keys };
  }

  #inputOf(code: Code, { env }: ScriptSite, leftOut?: Set<string>): ScriptInput {
    const callsOutput = code.mayChangeObjects && (code.usedKeys.size > 0 || code.usesAnyKey);
    const later = callsOutput ? [...this.#laterNames] : [];
    const bound = [...code.names, ...later].filter((name) => env.has(name));
    const open = [...this.#freeNames(code), ...later.filter((name) => CONSTANT_CASE.test(name))].filter(
      (name) => !env.has(name) && !leftOut?.has(name) && /^\w+$/.test(name),
    );
    const usesCopy = this.copiedText !== undefined && (code.names.has("maestro") || (callsOutput && this.#laterCopies));
    return {
      script: templateOf([code.source]),
      ...(bound.length > 0 && { env: Object.fromEntries(bound.map((name) => [name, env.get(name) as string])) }),
      ...(open.length > 0 && { envIfSet: Object.fromEntries(open.map((name) => [name, this.#inputs.optional(name)])) }),
      ...(usesCopy && { copiedText: this.copiedText }),
    };
  }

  #freeNames({ names, declared }: Code): string[] {
    const list = "[...Object.getOwnPropertyNames(globalThis), 'arguments'].join()";
    this.#globals ??= new Set(this.#evaluate(list, () => {}).text?.split(","));
    return [...names].filter((name) => !declared.has(name) && !this.#globals?.has(name));
  }
}

import type { Journey, Variables } from "../../journey/schema.ts";
import type { RunStep, Step } from "../../journey/step-schema.ts";
import { namesIn, placeholder } from "../../journey/template.ts";
import type { TextHolder } from "../../journey/texts.ts";
import { everyStepOf, FRESH_NAMES, unsetUses, variablesIn, variablesSetBy } from "../../journey/variable-uses.ts";
import { fillVariables, resolveVariables } from "../../journey/variables.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { type Env, envNameOf } from "../../platform/runtime.ts";
import { checkTools, type HostPlace, RunValues, runSetup, runTeardown } from "../../replay/index.ts";
import { conceal } from "../../secrets/conceal.ts";
import { Secrets } from "../../secrets/secrets.ts";
import type { Session } from "../session/schema.ts";
import { type LiveRun, newLiveRun } from "./live-run.ts";

/** The passwords that steps have typed, by the names of the variables that stand for them. */
export type TypedPasswords = Map<string, string>;

/** A Journey in the making, in a session or a recording. */
export type Draft = Pick<Session, "settings" | "stepSecrets" | "candidateSteps" | "repair">;

export type HostSteps = Pick<Journey, "setup" | "teardown">;
type ToolContext = Pick<CommandContext, "tools" | "signal" | "progress">;

function isFresh(name: string): boolean {
  return FRESH_NAMES.some((fresh) => fresh === name);
}

/** The variables of a Journey in the making: their declarations, and their values in the run that is going on. */
export class JourneyVariables {
  readonly declared: Variables;
  readonly secrets: Secrets;
  /** The secret variables that steps have brought in since this was made. */
  readonly added: string[] = [];
  /** Names that a new password must not take, though they have no value here. */
  readonly reserved = new Set<string>();
  #run: RunValues;
  /** The values that come from outside or from a default, and that every run begins with. */
  readonly #given: Map<string, string>;
  readonly #givenEnv: Env;
  readonly #typed: TypedPasswords;
  readonly #setBySteps: Set<string>;
  readonly #masks: Set<string>;
  #teardown: RunStep[] | undefined;
  #lost: boolean;

  /** `typed` gives values as the environment does, and each new password is added to it. */
  constructor(declared: Variables | undefined, env: Env, typed: TypedPasswords = new Map(), live = newLiveRun()) {
    this.declared = { ...declared };
    this.#givenEnv = env;
    this.#typed = typed;
    this.#setBySteps = new Set(live.setBySteps);
    this.#masks = new Set(live.hidden.masks);
    this.#teardown = live.teardown;
    this.#lost = !!live.lost;
    const { values, secrets } = resolveVariables(declared, new Map(), this.env, this.#setBySteps);
    this.#given = new Map(values);
    this.secrets = new Secrets(secrets);
    this.#run = this.#runWith([...live.values, ...live.hidden.values], live.secretNames);
    for (const mask of this.#masks) this.secrets.add(mask);
  }

  /** Those of the run that is going on. */
  get values(): RunValues {
    return this.#run;
  }

  get #values(): ReadonlyMap<string, string> {
    return this.#run.all;
  }

  /** What the next command needs in order to go on with this run. */
  get live(): LiveRun {
    const own = [...this.#values].filter(([name, value]) => this.#given.get(name) !== value);
    // A value that was typed into a password field is secret too, whatever its variable is.
    const hidden = own.filter(([name, value]) => this.#run.isSecret(name) || this.secrets.appearsIn(value));
    const passwords = this.secrets.passwords.filter((password) => own.some(([, value]) => password.includes(value)));
    const given = new Set(this.#given.values());
    const masks = [...this.#masks, ...this.#run.learned, ...passwords].filter((value) => !given.has(value));
    return {
      values: own.filter((entry) => !hidden.includes(entry)),
      secretNames: own.map(([name]) => name).filter((name) => this.#run.isSecret(name)),
      setBySteps: [...this.#setBySteps],
      teardown: this.#teardown,
      hidden: { values: hidden, masks: [...new Set(masks)] },
      lost: this.#lost,
    };
  }

  /** Those of `added` whose value the caller must give from now on. */
  get addedFromOutside(): string[] {
    return this.added.filter((name) => this.#given.has(name));
  }

  /** Whether files that were saved before this was made may hold what is now known to be a secret. */
  get hasNewSecrets(): boolean {
    return this.added.length > 0 || [...this.#run.learned].some((value) => !this.#masks.has(value));
  }

  /** Fails if the app may show a secret that could no longer be masked. */
  requireSecrets(): void {
    if (!this.#lost) return;
    throw new Failure(
      "RECOVERY_REQUIRED",
      "The secrets that the session's steps brought back are no longer in memory.",
      {
        hint: "`taphound generation undo --steps 0` replays the steps, which get new ones.",
      },
    );
  }

  /** Runs the `teardown` of the run that is going on, if it has one. A tool that fails there is only a warning. */
  async endRun(root: string, context: ToolContext): Promise<void> {
    const place = this.#placeIn(root, context);
    await checkTools(this.#teardown ?? [], place);
    const { failures } = await runTeardown(this.#teardown, place);
    this.#teardown = undefined;
    for (const { message } of failures) context.progress(this.secrets.mask(message), "warn");
  }

  /** Ends the run that is going on, and begins another with fresh values and its `setup`. */
  async beginRun(root: string, context: ToolContext, { setup, teardown }: HostSteps = {}): Promise<void> {
    await checkTools([...(setup ?? []), ...(teardown ?? [])], this.#placeIn(root, context));
    await this.endRun(root, context);
    this.takeUp(new RunValues(this.secrets, this.declared, this.#given), teardown);
    const [failure] = (await runSetup(setup, this.#placeIn(root, context))).failures;
    if (!failure) return;
    await this.endRun(root, context);
    throw new Failure(failure.code, this.secrets.mask(failure.message), { hint: failure.hint });
  }

  /** Goes on from where a replay has ended. `teardown` is what that left to be run. */
  takeUp(replayed: RunValues, teardown: RunStep[] | undefined): void {
    const masks = [...this.live.hidden.masks, ...replayed.learned, ...replayed.secrets.passwords];
    const secretNames = [...replayed.all.keys()].filter((name) => replayed.isSecret(name));
    this.#run = this.#runWith(replayed.all, secretNames);
    this.#teardown = teardown;
    this.#lost = false;
    for (const mask of masks) this.#run.learn(mask);
  }

  /** Declares a secret variable that a step is about to set. */
  expectSecret(name: string): void {
    this.#setBySteps.add(name);
    this.#run.makeSecret(name);
    if (this.declared[name]?.secret) return;
    this.declared[name] = { secret: true };
    this.added.push(name);
  }

  #runWith(values: Iterable<[string, string]>, secretNames: readonly string[]): RunValues {
    const secret = Object.fromEntries(secretNames.map((name) => [name, { secret: true }]));
    return new RunValues(this.secrets, { ...this.declared, ...secret }, [...this.#given, ...values]);
  }

  #placeIn(root: string, { tools, signal, progress }: ToolContext): HostPlace {
    return { root, tools, signal, progress, values: this.#run };
  }

  /** An environment that holds every value. */
  get env(): Env {
    const typed = [...this.#typed].map(([name, value]) => [envNameOf(name), value]);
    return { ...this.#givenEnv, ...Object.fromEntries(typed) };
  }

  get secretValues(): Map<string, string> {
    return new Map([...this.#values].filter(([name, value]) => value && this.#run.isSecret(name)));
  }

  fill<T extends TextHolder>(holder: T): T {
    return fillVariables(holder, this.#values);
  }

  /** Puts a secret's variable wherever a text holds its value. So too a fresh one's, which the next run will not have. */
  conceal<T extends TextHolder>(holder: T): T {
    const fresh = [...this.#values].filter(([name]) => isFresh(name) && !this.#given.has(name));
    return conceal(holder, new Map([...fresh, ...this.secretValues]));
  }

  /**
   * Declares each undeclared `${NAME}` that the environment sets, as a secret. Then it conceals every secret.
   * `earlier` are steps that have not run yet, but will before this one.
   */
  adopt(step: Step, earlier: readonly Step[] = []): Step {
    for (const { name } of unsetUses({ steps: [step] }, [...this.#values.keys(), ...variablesSetBy(earlier)])) {
      if (this.#values.has(name)) continue;
      const value = /^\d/.test(name) ? undefined : this.env[envNameOf(name)];
      if (!value) {
        throw new Failure("CONTEXT_INVALID", `The step uses ${placeholder(name)}, which is no variable.`, {
          hint: `Set ${envNameOf(name)} to make it a secret one, or declare it with \`--var ${name}=value\` on \`generation start\` or \`do\`.`,
        });
      }
      this.#declareSecret(name, value);
    }
    return this.conceal(step);
  }

  /** What a step stores in place of text that goes into a password field: a secret variable. */
  password(text: string): string {
    // A password that is made anew in each run has no value that could be given from outside.
    if (namesIn(text).some((name) => !this.#given.has(name) || this.#setBySteps.has(name))) return text;
    const value = this.fill(text);
    const known = [...this.secretValues].find(([, held]) => held === value);
    if (known) return placeholder(known[0]);
    // If the environment set the name to something else, a replay would type that instead.
    const isTaken = (name: string): boolean =>
      this.#values.has(name) || this.reserved.has(name) || (this.#givenEnv[envNameOf(name)] || value) !== value;
    let name = "PASSWORD";
    for (let next = 2; isTaken(name); next++) name = `PASSWORD_${next}`;
    this.#typed.set(name, value);
    this.#declareSecret(name, value);
    return placeholder(name);
  }

  #declareSecret(name: string, value: string): void {
    this.declared[name] = { secret: true };
    this.#given.set(name, value);
    this.#run.set(name, value, { secret: true });
    this.added.push(name);
  }
}

/** Without the secrets of steps that were dropped, declined or failed. */
export function withoutUnusedSecrets({
  settings,
  stepSecrets,
  candidateSteps,
  repair,
}: Draft): Omit<Draft, "candidateSteps"> {
  const script = { ...settings, steps: [...candidateSteps, ...(repair?.steps.slice(repair.next) ?? [])] };
  const used = new Set([...variablesIn(script), ...variablesSetBy(everyStepOf(script))]);
  const { variables = {}, ...others } = settings;
  const kept = Object.entries(variables).filter(([name]) => used.has(name) || !stepSecrets.includes(name));
  return {
    settings: { ...others, ...(kept.length > 0 && { variables: Object.fromEntries(kept) }) },
    stepSecrets: stepSecrets.filter((name) => used.has(name)),
  };
}

export function secretNotes(names: readonly string[]): string[] {
  return names.map(
    (name) =>
      `${placeholder(name)} is a secret variable, and its value is stored nowhere: set ${envNameOf(name)} for every later command, \`verify\` too.`,
  );
}

import type { Variables } from "../../journey/schema.ts";
import { mapTexts, type TextHolder } from "../../journey/texts.ts";
import { fillVariables, PLACEHOLDER, placeholder, resolveVariables } from "../../journey/variables.ts";
import { Failure } from "../../platform/failure.ts";
import type { Env } from "../../platform/runtime.ts";
import { RunValues } from "../../replay/index.ts";
import { conceal } from "../../secrets/conceal.ts";
import { Secrets } from "../../secrets/secrets.ts";
import type { Session } from "../session/schema.ts";

/** The passwords that steps have typed, by the names of the variables that stand for them. */
export type TypedPasswords = Map<string, string>;

/** A Journey in the making, in a session or a recording. */
export type Draft = Pick<Session, "settings" | "stepSecrets" | "candidateSteps">;

function envNameOf(name: string): string {
  return `TAPHOUND_VAR_${name}`;
}

/** The variables of a Journey in the making: their declarations, which are stored, and their values, which are not. */
export class JourneyVariables {
  readonly declared: Variables;
  readonly secrets: Secrets;
  /** The secret variables that steps have brought in since this was made. */
  readonly added: string[] = [];
  /** Names that a new password must not take, though they have no value here. */
  readonly reserved = new Set<string>();
  readonly values: RunValues;
  readonly #givenEnv: Env;
  readonly #typed: TypedPasswords;

  /** `typed` gives values as the environment does, and each new password is added to it. */
  constructor(declared: Variables | undefined, env: Env, typed: TypedPasswords = new Map()) {
    this.declared = { ...declared };
    this.#givenEnv = env;
    this.#typed = typed;
    const { values, secrets } = resolveVariables(declared, new Map(), this.env);
    this.secrets = new Secrets(secrets);
    this.values = new RunValues(this.secrets, declared, values);
  }

  get #values(): ReadonlyMap<string, string> {
    return this.values.all;
  }

  /** An environment that holds every value. */
  get env(): Env {
    const typed = [...this.#typed].map(([name, value]) => [envNameOf(name), value]);
    return { ...this.#givenEnv, ...Object.fromEntries(typed) };
  }

  get secretValues(): Map<string, string> {
    return new Map([...this.#values].filter(([name, value]) => value && this.declared[name]?.secret));
  }

  fill<T extends TextHolder>(holder: T): T {
    return fillVariables(holder, this.#values);
  }

  /** Puts a secret's variable wherever a text holds its value. */
  conceal<T extends TextHolder>(holder: T): T {
    return conceal(holder, this.secretValues);
  }

  /** Declares each undeclared `${NAME}` that the environment sets, as a secret. Then it conceals every secret. */
  adopt<T extends TextHolder>(holder: T): T {
    for (const name of variablesIn(holder)) {
      if (this.#values.has(name)) continue;
      const value = /^\d/.test(name) ? undefined : this.env[envNameOf(name)];
      if (!value) {
        throw new Failure("CONTEXT_INVALID", `The step uses ${placeholder(name)}, which is no variable.`, {
          hint: `Set ${envNameOf(name)} to make it a secret one, or declare it with \`--var ${name}=value\` on \`generation start\` or \`do\`.`,
        });
      }
      this.#declareSecret(name, value);
    }
    return this.conceal(holder);
  }

  /** What a step stores in place of text that goes into a password field: a secret variable. */
  password(text: string): string {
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
    this.values.set(name, value, { secret: true });
    this.added.push(name);
  }
}

function variablesIn(holder: TextHolder): Set<string> {
  const names = new Set<string>();
  mapTexts(holder, (text) => {
    for (const [, name = ""] of text.matchAll(PLACEHOLDER)) names.add(name);
    return text;
  });
  return names;
}

/** Without the secrets of steps that were dropped, declined or failed. */
export function withoutUnusedSecrets({ settings, stepSecrets, candidateSteps }: Draft): Omit<Draft, "candidateSteps"> {
  const used = variablesIn([settings.launch, candidateSteps]);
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

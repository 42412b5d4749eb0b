import type { Variables } from "../../journey/schema.ts";
import type { TextHolder } from "../../journey/texts.ts";
import { fillVariables, resolveVariables } from "../../journey/variables.ts";
import { Failure } from "../../platform/failure.ts";
import { mapStrings } from "../../platform/map-strings.ts";
import type { Env } from "../../platform/runtime.ts";
import { Secrets } from "../../secrets/secrets.ts";
import type { Session } from "../session/schema.ts";

const PLACEHOLDER = /\$\{(\w+)\}/g;

/** The keys of a step that hold a user's or an app's own words. */
const FREE_TEXT = ["text", "contentDescription", "label", "pattern", "url", "description"];

/** Typed passwords by session, as variables of the environment: a server's later calls need not be given them. */
const typedInThisProcess = new Map<string, Record<string, string>>();

export function placeholder(name: string): string {
  return `\${${name}}`;
}

/** Whether the text holds anything but variables. */
export function isLiteral(text: string): boolean {
  return text.replace(PLACEHOLDER, "") !== "";
}

/** The variables of a Journey in the making: their declarations, which are stored, and their values, which are not. */
export class JourneyVariables {
  readonly declared: Variables;
  readonly secrets: Secrets;
  /** The secret variables that this command brought in. */
  readonly added: string[] = [];
  readonly #values: Map<string, string>;
  readonly #hostEnv: Env;
  readonly #typed: Record<string, string>;

  constructor(declared: Variables | undefined, env: Env, typed: Record<string, string> = {}) {
    this.declared = { ...declared };
    this.#hostEnv = env;
    this.#typed = typed;
    const { values, secrets } = resolveVariables(declared, new Map(), this.env);
    this.#values = new Map(values);
    this.secrets = new Secrets(secrets);
  }

  /** Fails for a secret without a value, which could be neither replayed nor masked. */
  static of({ id, settings }: Session, env: Env): JourneyVariables {
    const typed = typedInThisProcess.get(id) ?? {};
    typedInThisProcess.set(id, typed);
    return new JourneyVariables(settings.variables, env, typed);
  }

  /** An environment that holds every value. */
  get env(): Env {
    return { ...this.#hostEnv, ...this.#typed };
  }

  get secretValues(): Map<string, string> {
    return new Map([...this.#values].filter(([name, value]) => value && this.declared[name]?.secret));
  }

  fill<T extends TextHolder>(data: T): T {
    return fillVariables(data, this.#values);
  }

  /** Declares each `${NAME}` that the environment gives, as a secret, and puts names in place of known secrets. */
  adopt<T>(data: T): T {
    for (const [, name = ""] of JSON.stringify(data).matchAll(PLACEHOLDER)) {
      if (this.#values.has(name)) continue;
      const value = /^\d/.test(name) ? undefined : this.env[`TAPHOUND_VAR_${name}`];
      if (!value) {
        throw new Failure("CONTEXT_INVALID", `The step uses ${placeholder(name)}, which is no variable.`, {
          hint: `Set TAPHOUND_VAR_${name} to make it a secret one, or declare it with \`generation start --var ${name}=value\`.`,
        });
      }
      this.#declare(name, value);
    }
    return this.conceal(data);
  }

  conceal<T>(data: T): T {
    const secrets = [...this.secretValues];
    if (secrets.length === 0) return data;
    secrets.sort(([, a], [, b]) => b.length - a.length);
    const conceal = (text: string): string =>
      secrets.reduce((rest, [name, value]) => replaceLiteral(rest, value, placeholder(name)), text);
    return mapStrings(data, (text, key) => (FREE_TEXT.includes(key) ? conceal(text) : text));
  }

  /** What a step stores for text that goes into a password field: a secret variable, and never the text. */
  password(text: string): string {
    const value = this.fill(text);
    const known = [...this.secretValues].find(([, held]) => held === value);
    if (known) return placeholder(known[0]);
    const given = (name: string): string | undefined => this.#hostEnv[`TAPHOUND_VAR_${name}`] || undefined;
    let name = "PASSWORD";
    // A name that the environment sets to something else would replay another password than was typed.
    for (let next = 2; this.#values.has(name) || (given(name) ?? value) !== value; next++) name = `PASSWORD_${next}`;
    this.#typed[`TAPHOUND_VAR_${name}`] = value;
    this.#declare(name, value);
    return placeholder(name);
  }

  #declare(name: string, value: string): void {
    this.declared[name] = { secret: true };
    this.#values.set(name, value);
    this.secrets.add(value, placeholder(name));
    this.added.push(name);
  }
}

/** Replaces `value` outside the text's placeholders. */
function replaceLiteral(text: string, value: string, replacement: string): string {
  const parts = text.split(/(\$\{\w+\})/);
  return parts.map((part, at) => (at % 2 === 0 ? part.split(value).join(replacement) : part)).join("");
}

/** The change that stores the secret variables which a command has brought in. */
export function withAdded(session: Session, variables: JourneyVariables): Partial<Session> {
  if (variables.added.length === 0) return {};
  return {
    settings: { ...session.settings, variables: variables.declared },
    stepSecrets: [...new Set([...session.stepSecrets, ...variables.added])],
  };
}

/** The session's settings without the secrets of steps that were dropped, declined or failed. */
export function withoutUnused(
  session: Pick<Session, "settings" | "stepSecrets" | "candidateSteps">,
): Pick<Session, "settings" | "stepSecrets"> {
  const steps = JSON.stringify(session.candidateSteps);
  const unused = session.stepSecrets.filter((name) => !steps.includes(placeholder(name)));
  const { variables = {}, ...others } = session.settings;
  const kept = Object.entries(variables).filter(([name]) => !unused.includes(name));
  return {
    settings: { ...others, ...(kept.length > 0 && { variables: Object.fromEntries(kept) }) },
    stepSecrets: session.stepSecrets.filter((name) => !unused.includes(name)),
  };
}

export function secretNotes({ added }: Pick<JourneyVariables, "added">): string[] {
  return added.map(
    (name) =>
      `${placeholder(name)} is a secret variable, and its value is stored nowhere: set TAPHOUND_VAR_${name} for every later command, \`verify\` too.`,
  );
}

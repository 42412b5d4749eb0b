import { quote, shorten } from "../../platform/text.ts";
import type { Variables } from "../schema.ts";
import { partsOf, templateOf } from "../template.ts";
import { PLACEHOLDER } from "../variables.ts";
import { Refusal, unsupported } from "./problem.ts";

const MAX_TEXT_LENGTH = 100_000;
const EXPRESSION = /(\\?)\$\{([^$}]*)\}/g;
const NAME_OR_DEFAULT = /^([A-Za-z_]\w*)(?:\s*\|\|\s*(?:"([^"\\]*)"|'([^'\\]*)'|(\d+)))?$/;
const SECRET_NAME = /passw(or)?d|passphrase|secret|token|api_?key|(^|_)(pass|pwd)($|_)/i;

/** What `env` blocks have set so far. A value may hold placeholders. */
export type Env = ReadonlyMap<string, string>;

/** Fills in `${…}` where the flow fixes the value, and collects the names that it leaves to the caller. */
export class Inputs {
  readonly #defaults = new Map<string, string | undefined>();
  #freshCount = 0;

  fill(text: string, env: Env): string {
    // Literal text, then for each expression its backslash, its content and the text after it.
    const pieces = text.split(EXPRESSION);
    const parts = pieces.flatMap((piece, at) => {
      if (at % 3 !== 2) return at % 3 === 0 ? [piece] : [];
      return pieces[at - 1] ? [`\${${piece}}`] : partsOf(this.#evaluate(piece.trim(), env));
    });
    const filled = templateOf(parts);
    if (text.replace(EXPRESSION, "").includes("${")) throw javascript(text);
    if (filled.length > MAX_TEXT_LENGTH) unsupported(`a text is longer than ${MAX_TEXT_LENGTH} characters`);
    return filled;
  }

  /** `env` with the entries of an `env` block, each of which sees those before it. */
  extend(env: Env, entries: Record<string, string>): Env {
    const extended = new Map(env);
    for (const [name, value] of Object.entries(entries)) extended.set(name, this.fill(value, extended));
    return extended;
  }

  /** The placeholder of a new variable, which the caller must set. */
  fresh(prefix: string): string {
    const name = `${prefix}_${++this.#freshCount}`;
    if (this.#defaults.has(name)) return this.fresh(prefix);
    this.#defaults.set(name, undefined);
    return `\${${name}}`;
  }

  /** The text as it is when the caller sets nothing. Names without a default stay. */
  withDefaults(text: string): string {
    return text.replace(PLACEHOLDER, (placeholder, name: string) => this.#defaults.get(name) ?? placeholder);
  }

  /** Declares the variables that `content` uses. */
  declare(content: string): Variables {
    const used = new Set(Array.from(content.matchAll(PLACEHOLDER), ([, name]) => name));
    const declared = [...this.#defaults].filter(([name]) => used.has(name));
    return Object.fromEntries(
      declared.map(([name, fallback]) => {
        return [
          name,
          fallback === undefined ? (SECRET_NAME.test(name) ? { secret: true } : {}) : { default: fallback },
        ];
      }),
    );
  }

  #evaluate(expression: string, env: Env): string {
    if (/^(true|false|\d+)$/.test(expression)) return expression;
    const [, name, double, single, number] = NAME_OR_DEFAULT.exec(expression) ?? [];
    if (!name) throw javascript(`\${${expression}}`);
    const fallback = double ?? single ?? number;
    const bound = env.get(name);
    if (bound === "") return fallback ?? "";
    const outer = bound === undefined ? name : /^\$\{(\w+)\}$/.exec(bound)?.[1];
    if (outer === undefined) return bound as string;
    const earlier = this.#defaults.get(outer);
    // A name that an `env` block has set keeps that value, so a later default never applies.
    if (bound === undefined && earlier !== undefined && fallback !== undefined && earlier !== fallback) {
      unsupported(`${outer} has two different defaults, and a Journey's variable has one`);
    }
    this.#defaults.set(outer, earlier ?? fallback);
    return `\${${outer}}`;
  }
}

function javascript(text: string): Refusal {
  return new Refusal(
    "javascript",
    `${quote(shorten(text, 80))} is JavaScript; only \${NAME} and \${NAME || "default"} can be kept`,
  );
}

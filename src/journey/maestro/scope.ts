import type { Variables } from "../schema.ts";
import { namesIn, partsOf, placeholder, templateOf } from "../template.ts";
import { FRESH_NAMES } from "../variable-uses.ts";

const NAME_OR_DEFAULT = /^([A-Za-z_]\w*)(?:\s*\|\|\s*(?:"([^"\\]*)"|'([^'\\]*)'|(0|[1-9]\d*)))?$/;
const NOT_A_NAME = ["true", "false", "null", "undefined", "output", "maestro", "http", "faker"];
const SECRET_NAME = /passw(or)?d|passphrase|secret|token|mnemonic|api_?key|(^|_)(pass|pwd|pin|otp|key|seed)($|_)/i;

/** What `env` blocks have set so far. Each value is a template, and may name the Journey's variables. */
export type Env = ReadonlyMap<string, string>;

/** The text of a template that names no variable. */
export function plainText(template: string): string | undefined {
  const [text, variable] = partsOf(template);
  return variable ? undefined : (text as string);
}

/** The variables of a Journey: those that the flow leaves to its caller, and those that its steps set. */
export class Inputs {
  readonly #defaults = new Map<string, string | undefined>();
  readonly #stems = new Map<string, number>();
  readonly #optional = new Set<string>();
  readonly #required = new Set<string>();
  readonly #setByStep = new Set<string>(FRESH_NAMES);

  /** The template for `${NAME}` or `${NAME || "default"}`. Undefined if it takes a script to tell. */
  lookUp(expression: string, env: Env): string | undefined {
    const [, name, double, single, number] = NAME_OR_DEFAULT.exec(expression) ?? [];
    if (!name || NOT_A_NAME.includes(name)) return undefined;
    const fallback = double ?? single ?? number;
    const bound = env.get(name);
    if (bound === "") return templateOf([fallback ?? ""]);
    const outer = bound === undefined ? name : /^\$\{(\w+)\}$/.exec(bound)?.[1];
    if (outer === undefined || fallback === undefined) return bound ?? this.#use(name);
    const earlier = this.#defaults.get(outer);
    // A name that an `env` block has set keeps that value, so a later default never applies.
    if (bound !== undefined && earlier) return bound;
    // A Journey's variable has one default.
    if (this.#setByStep.has(outer) || (earlier ?? fallback) !== fallback) return undefined;
    this.#defaults.set(outer, fallback);
    return placeholder(outer);
  }

  /** For a name that a script can do without. */
  optional(name: string): string {
    this.#optional.add(name);
    return this.#use(name);
  }

  require(name: string): void {
    this.#required.add(name);
    this.#use(name);
  }

  /** A new variable, named after the words of an expression. */
  setByStep(expression: string): string {
    const path = expression.replace(/\(.*/s, "").replace(/^(output|faker)\./, "");
    const words = (path.replace(/([a-z])([A-Z])/g, "$1_$2").match(/[A-Za-z]+/g) ?? ["value"]).slice(-3);
    // The prefix keeps it apart from a name that the flow leaves to its caller.
    const stem = `js_${words.join("_").toLowerCase()}`;
    const count = (this.#stems.get(stem) ?? 0) + 1;
    this.#stems.set(stem, count);
    const variable = count > 1 ? `${stem}_${count}` : stem;
    this.#setByStep.add(variable);
    this.#use(variable);
    return variable;
  }

  isSetByStep(name: string): boolean {
    return this.#setByStep.has(name);
  }

  hasDefault(name: string): boolean {
    return this.#defaults.get(name) !== undefined;
  }

  /** The template as it is when the caller sets nothing. Names without a default stay. */
  withDefaults(template: string): string {
    return templateOf(
      partsOf(template).map((part) => (typeof part === "string" ? part : (this.#defaults.get(part.name) ?? part))),
    );
  }

  /** Declares the variables that `content` uses or tests. */
  declare(content: string): Variables {
    const tested = Array.from(content.matchAll(/"variable":"(\w+)"/g), ([, name]) => name);
    const used = new Set([...namesIn(content), ...tested, ...this.#required]);
    const entries = [...this.#defaults].flatMap(([name, given]) => {
      const fallback = given ?? (this.#optional.has(name) && !this.#required.has(name) ? "" : undefined);
      const secret = !fallback && SECRET_NAME.test(name);
      if (!used.has(name) || (this.#setByStep.has(name) && !secret && fallback === undefined)) return [];
      return [[name, { ...(fallback !== undefined && { default: fallback }), ...(secret && { secret }) }] as const];
    });
    return Object.fromEntries(entries);
  }

  #use(name: string): string {
    if (!this.#defaults.has(name)) this.#defaults.set(name, undefined);
    return placeholder(name);
  }
}

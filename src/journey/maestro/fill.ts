import { mapStrings } from "../../platform/map-strings.ts";
import { quote, shorten } from "../../platform/text.ts";
import type { When } from "../actions/when.ts";
import { namesIn, partsOf, placeholder, templateOf } from "../template.ts";
import { unsupported } from "./problem.ts";
import { type Env, type Inputs, plainText } from "./scope.ts";
import { isTrue } from "./script/capabilities.ts";
import type { ScriptSite, Scripts } from "./script/scripts.ts";

const MAX_TEXT_LENGTH = 100_000;
/** As in Maestro, an expression runs to the last `}` before the next `$`. */
const EXPRESSION = /(\\?)\$\{([^$]*)\}/g;
/** These keys take a number or one of a few words, so they cannot hold a Journey's variable. */
const TIME_KEYS = ["timeout", "duration", "delay", "speed", "waitToSettleTimeoutMs", "maxRetries"];
const FIXED_KEYS = [
  ...TIME_KEYS,
  "times",
  "index",
  "point",
  "start",
  "end",
  "latitude",
  "longitude",
  "thresholdPercentage",
  "orientation",
];

/** Fills in the `${…}` of one command. A script that a run must evaluate is added before it. */
export class Filler {
  readonly #inputs: Inputs;
  readonly #scripts: Scripts;
  readonly #site: ScriptSite;

  constructor(inputs: Inputs, scripts: Scripts, site: ScriptSite) {
    this.#inputs = inputs;
    this.#scripts = scripts;
    this.#site = site;
  }

  /** Gives a template. */
  text(text: string, evaluate = (source: string): string => this.#evaluate(source)): string {
    // Literal text, then for each expression its backslash, its content and the text after it.
    const pieces = text.split(EXPRESSION);
    const parts = pieces.flatMap((piece, at) => {
      if (at % 3 !== 2) return at % 3 === 0 ? [piece] : [];
      return pieces[at - 1] ? [`\${${piece}}`] : piece.trim() ? partsOf(evaluate(this.#source(piece))) : [];
    });
    const filled = templateOf(parts);
    if (filled.length > MAX_TEXT_LENGTH) unsupported(`a text is longer than ${MAX_TEXT_LENGTH} characters`);
    return filled;
  }

  /** A command's value, with all its texts filled in. */
  value(value: unknown, outerKey = ""): unknown {
    return mapStrings(value, (text, innerKey) => {
      const key = innerKey || outerKey;
      if (key === "label") return text;
      return FIXED_KEYS.includes(key) ? this.#fixed(text, key) : this.text(text);
    });
  }

  /** The `env` in force with the entries of an `env` block. An entry sees an earlier one only where the name is not yet set. */
  extend(entries: Record<string, string> = {}): Env {
    const { env } = this.#site;
    const [seen, extended] = [new Map(env), new Map(env)];
    for (const [name, written] of Object.entries(entries)) {
      const filler = new Filler(this.#inputs, this.#scripts, { ...this.#site, env: seen });
      const value = filler.text(written, (source) => filler.#frozen(source));
      extended.set(name, value);
      if (!env.has(name)) seen.set(name, value);
    }
    return extended;
  }

  /** The one expression that the text is, if it is one. */
  expression(text: string): string | undefined {
    const [before, backslash, source, after, more] = text.trim().split(EXPRESSION);
    return before === "" && !backslash && after === "" && more === undefined && source
      ? this.#source(source)
      : undefined;
  }

  /** Whether a condition's text is true, or what a run must test. */
  truth(text: string, variable?: string): boolean | When {
    const source = this.expression(text);
    if (source) return this.#scripts.condition(source, this.#site, variable);
    // Outside `${…}` a comparison is only text, which Maestro takes as true.
    const literal = text.replace(EXPRESSION, "");
    if (literal.trim() === "" && text.replaceAll(placeholder(""), "").trim() !== "")
      unsupported("a condition can be one expression, not several in a row");
    return isTrue(literal);
  }

  /** For `evalScript`, which runs each expression of its text. */
  run(text: string): void {
    const { env, note } = this.#site;
    const sources = [...text.matchAll(EXPRESSION)].flatMap(([, backslash, source = ""]) => (backslash ? [] : source));
    if (sources.length === 0)
      note(`evalScript runs only what stands in ${placeholder("…")}, so this does nothing, as in Maestro`);
    for (const source of sources) {
      if (this.#scripts.lasting.learn(source, env).length > 0)
        note("what evalScript declares lasts, as in older versions of Maestro");
      this.#scripts.run(this.#source(source), this.#site);
    }
  }

  #source(written: string): string {
    return this.#scripts.lasting.rewrite(written.trim(), this.#site.env);
  }

  #evaluate(source: string): string {
    return this.#inputs.lookUp(source, this.#site.env) ?? this.#scripts.text(source, this.#site);
  }

  /** The next copyTextFrom sets the same variable again, and `env` must keep this text. */
  #frozen(source: string): string {
    return source.includes("copiedText") && namesIn(this.#scripts.copiedText ?? "").length > 0
      ? this.#scripts.text(`String(${source})`, this.#site)
      : this.#evaluate(source);
  }

  #fixed(text: string, key: string): string {
    const isTime = TIME_KEYS.includes(key);
    let isGuess = false;
    const filled = this.text(text, (source) => {
      const sure = this.#scripts.sureValue(source, this.#site);
      isGuess ||= sure === undefined;
      const value = sure ?? this.#scripts.guess(source, this.#site, { oldOutput: isTime });
      return value === undefined ? placeholder("unknown") : templateOf([value]);
    });
    const fixed = plainText(filled);
    if (fixed === undefined && !isTime)
      unsupported(`${key} cannot depend on ${quote(shorten(text, 80))}, which only a run can know`);
    if (isGuess) this.#site.note(`${key}: ${shorten(text, 80)} is fixed at ${fixed ?? "Maestro's default"}`);
    return fixed ?? "";
  }
}

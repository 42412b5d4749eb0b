import { Refusal } from "../problem.ts";
import type { Env } from "../scope.ts";
import { readCode } from "./code.ts";

/**
 * In older versions of Maestro, what one evalScript declares is there for the next expression, and suites count on it.
 * Today only `output` lasts, so such a name is moved there.
 */
export class LastingNames {
  readonly #names = new Set<string>();

  /** Takes up the names that an evalScript sets, and gives them. */
  learn(source: string, env: Env): string[] {
    const { globals, declared, words, names } = readCode(source);
    // With `output` at hand, its variables are only steps on the way there.
    if (names.has("output")) return [];
    const isDeclaration = words.some(({ name }) => !name);
    const lasting = globals.filter((name) => isDeclaration || !declared.has(name));
    const ofEnv = lasting.find((name) => env.has(name));
    if (ofEnv)
      throw new Refusal("javascript", `evalScript sets ${ofEnv}, which is in env; keep the value in output instead`);
    for (const name of lasting) this.#names.add(name);
    return lasting;
  }

  rewrite(source: string, env: Env): string {
    if (this.#names.size === 0) return source;
    const { words, globals } = readCode(source);
    const lasts = (name: string): boolean => this.#names.has(name) && !env.has(name);
    return words
      .filter(({ name }) => (name ? lasts(name) : globals.every(lasts)))
      .sort((a, b) => b.start - a.start)
      .reduce(
        (text, { name, start, end }) => text.slice(0, start) + (name ? `output._${name}` : "") + text.slice(end),
        source,
      )
      .trim();
  }
}

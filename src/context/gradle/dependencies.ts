import { isTestName } from "../check/inventory.ts";
import { argumentOf, chainOf, listOf, type Phrase } from "./syntax.ts";
import { is } from "./tokens.ts";
import { evaluate, type Scope, textOf } from "./values.ts";
import type { Call } from "./walk.ts";

export interface Dependency {
  /** A project's path as written, or the words of a `projects.a.b` accessor; undefined if it is computed. */
  target: string | readonly string[] | undefined;
  /** What precedes the configuration's kind: `debug`, `play`, `playDebug`, or nothing. */
  variant: string;
}

/** Configurations whose code is part of the app, unlike those of annotation processors, lint and other tools. */
const SHIPPED = /^(.*?)(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly|[pP]rovided)$/;

/** The modules that a call adds as dependencies of the shipped code; undefined if it declares no dependency at all. */
export function dependenciesOf({ name, path, args, scope, operator }: Call): Dependency[] | undefined {
  const configuration = name === "add" && args.length > 1 ? textOf(evaluate(args[0] ?? [], scope)) : name;
  const variant = SHIPPED.exec(configuration ?? "")?.[1];
  if (variant === undefined || operator || args.length === 0) return undefined;
  if (path.includes("constraints") || [...path, variant].some(isTestName)) return [];
  return args.flatMap((arg) => targetsIn(arg, scope)).map((target) => ({ target, variant }));
}

function targetsIn(phrase: Phrase, scope: Scope): Dependency["target"][] {
  return phrase.flatMap((token, at): Dependency["target"][] => {
    const next = phrase[at + 1];
    if (is(token, "(", "[")) return targetsIn(token.inner, scope);
    if (is(token, "projects") && is(next, ".")) {
      const [, ...links] = chainOf(phrase.slice(at)).links;
      return [links.filter(({ args }) => !args).map((link) => link.name)];
    }
    if (!is(token, "project", "findProject") || !next || !is(next, "(")) return [];
    const args = listOf(next.inner).map(argumentOf);
    const value = evaluate((args.find((arg) => arg.name === "path") ?? args[0])?.value ?? [], scope);
    return [textOf(value) ?? textOf(value instanceof Map ? value.get("path") : undefined)];
  });
}

/** Finds the module that a dependency of module `from` means. */
export function targetResolver(
  ids: readonly string[],
): (target: Dependency["target"], from: string) => string | undefined {
  const accessorOf = (words: readonly string[]): string => words.join(".").replace(/[-_]/g, "").toLowerCase();
  const byAccessor = new Map(ids.map((id) => [accessorOf(id.slice(1).split(":")), id]));
  const known = new Set(ids);
  const byLastName = Map.groupBy(ids, (id) => id.slice(id.lastIndexOf(":")));
  return (target, from) => {
    if (typeof target !== "string") return target && byAccessor.get(accessorOf(target));
    const spellings = target.startsWith(":") ? [target] : [`${from}:${target}`, `:${target}`];
    // A module that was found by its folder may go by its last name alone.
    const [only, other] = byLastName.get(target) ?? [];
    return spellings.find((id) => known.has(id)) ?? (other ? undefined : only);
  };
}

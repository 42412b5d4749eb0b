import type { Code } from "./code.ts";

/** The keys of `output` that a script may change. */
export type Change = ReadonlySet<string> | "all";

/** Which keys of `output` hold, at import, what they will hold at this point of every run. */
export class KnownOutput {
  #keys = new Map<string, boolean>();
  #restIsKnown = true;
  readonly #objects = new Set<string>();
  /** For each open condition or loop, what its commands may change. */
  readonly #branches: Change[][] = [];

  /** With no key: all of them. */
  isKnown(key?: string): boolean {
    if (key !== undefined) return this.#keys.get(key) ?? this.#restIsKnown;
    return this.#restIsKnown && !this.#keys.values().some((isKnown) => !isKnown);
  }

  wrote(key: string, isObject: boolean): void {
    this.#keys.set(key, true);
    if (isObject) this.#objects.add(key);
    else this.#objects.delete(key);
  }

  /** An object may stand under two keys, or hold a function that changes any key. */
  changeBy({ assignedKeys, usedKeys, usesAnyKey, mayChangeObjects }: Code): Change | undefined {
    const reachesObject = [...usedKeys].some((key) => this.#objects.has(key) || !this.isKnown(key));
    if (mayChangeObjects && (usesAnyKey || reachesObject)) return "all";
    return assignedKeys.size > 0 ? assignedKeys : undefined;
  }

  /** The change was made at import too. It is sure only until the branch that it stands in ends. */
  settle(change: Change): void {
    for (const branch of this.#branches) branch.push(change);
  }

  forget(change: Change): void {
    this.settle(change);
    if (change === "all") [this.#keys, this.#restIsKnown] = [new Map(), false];
    else for (const key of change) this.#keys.set(key, false);
  }

  /** For commands that a run may pass over. */
  inBranch(convert: () => void): void {
    this.#branches.push([]);
    try {
      convert();
    } finally {
      for (const change of new Set(this.#branches.pop())) this.forget(change);
    }
  }
}

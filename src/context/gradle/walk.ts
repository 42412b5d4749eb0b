import { bind, isDeclaration, type Routine, type Symbols } from "./symbols.ts";
import {
  type Chain,
  chainOf,
  declaredName,
  type Link,
  lambdaOf,
  listOf,
  type Phrase,
  splitAt,
  variableOf,
} from "./syntax.ts";
import { is, type Token } from "./tokens.ts";
import { evaluate, evaluateChain, isMembers, type Scope, textOf, type Value } from "./values.ts";

/** A path's segment for every element of a container, as in `productFlavors.all { }`. */
export const EVERY = "*";
/** A path's segment for an element whose name cannot be told. */
export const UNNAMED = "?";

export interface Frame {
  file: string;
  /** The names of the blocks around a statement. */
  path: readonly string[];
  scope: Scope;
  symbols: Symbols;
  /** False where the code may not run. */
  certain: boolean;
}

/** A call or an assignment. `a { b.c = x }`, `a.b.c x` and `a.b { c.set(x) }` all have the path a, b, c. */
export interface Call extends Frame {
  name: string;
  args: readonly Phrase[];
  /** `file:line` */
  place: string;
  chain: Chain;
  operator: "=" | "+=" | undefined;
}

export interface Visitor {
  /** True means that the call was understood, so the project's own function of that name is not followed. */
  call(call: Call): boolean | undefined;
  /** Called before a block is walked. True means that it will call `enter` itself, later or never. */
  block?(link: Link, frame: Frame, enter: (changes?: Partial<Frame>) => void): boolean;
  /** Whether a plugin is applied for certain, so far. */
  hasPlugin?(id: string): boolean;
  /** The walk stopped short of the script's end. */
  exhausted(place: string): void;
}

/** Loops and calls multiply the work; no real script comes near either limit. */
const MAX_STATEMENTS = 200_000;
const MAX_DEPTH = 200;

const SELECTORS = /^(getByName|findByName|named|create|maybeCreate|register|getAt)$/;
const LOOPS = /^(forEach|each|onEach|map|all|configureEach|whenObjectAdded)$/;
const TRANSPARENT = /^(apply|run|also|let|with|configure|get|set|this|it|target|project|settings)$/;
const DEFERRED = /^(afterEvaluate|finalizeDsl|doFirst|doLast)$/;

/** Follows build code in the order that Gradle would run it, as far as its values are constants. */
export class Walker {
  readonly #running = new Set<Routine>();
  #budget = MAX_STATEMENTS;
  #depth = 0;
  /** A `return` or `continue` was met, so the rest of its block may not run. */
  #mayHaveLeft = false;

  constructor(readonly visitor: Visitor) {}

  walk(statements: readonly Phrase[], frame: Frame): void {
    const outer = this.#mayHaveLeft;
    this.#mayHaveLeft = false;
    this.#sequence(statements, frame);
    this.#mayHaveLeft = outer;
  }

  run(routine: Routine, args: readonly Phrase[], frame: Frame): void {
    if (--this.#budget < 0 || this.#running.has(routine)) return;
    this.#running.add(routine);
    const scope = routine.file === frame.file ? frame.scope.child() : frame.scope.outermost().child();
    for (const [name, value] of bind(routine.parameters, args, frame.scope)) scope.declare(name, value);
    this.walk(routine.statements, { ...frame, file: routine.file, scope });
    this.#running.delete(routine);
  }

  #sequence(statements: readonly Phrase[], frame: Frame): void {
    this.#depth++;
    for (const statement of statements) {
      if (--this.#budget < 0 || this.#depth > MAX_DEPTH) {
        this.visitor.exhausted(`${frame.file}:${statement[0]?.line}`);
        break;
      }
      this.#statement(statement, this.#mayHaveLeft ? uncertain(frame) : frame);
    }
    this.#depth--;
  }

  #statement(statement: Phrase, frame: Frame): void {
    const [first] = statement;
    if (!first || isDeclaration(statement)) return;
    const variable = variableOf(statement);
    if (variable) this.#declare(variable, first, frame);
    else if (is(first, "if")) this.#branch(statement, frame);
    else if (is(first, "for")) this.#for(statement, frame);
    else if (is(first, "when", "switch", "while", "do", "try")) this.#cases(statement, frame);
    else if (is(first, "return", "continue", "break")) {
      this.#nested(statement, frame);
      this.#mayHaveLeft = true;
    } else this.#chain(chainOf(statement), first, frame);
  }

  #declare({ name, value, delegated }: NonNullable<ReturnType<typeof variableOf>>, first: Token, frame: Frame): void {
    const { scope } = frame;
    const chain = chainOf(value);
    const [delegate] = chain.links;
    const last = chain.links.at(-1);
    if (last && SELECTORS.test(last.name) && (last.block || last.name !== "getAt") && chain.rest.length === 0) {
      this.#chain(chain, first, frame);
      scope.declare(name, { get: () => undefined, element: segmentsOf(last, scope)[0] });
    } else if (!delegated || !delegate) {
      scope.declare(name, evaluate(value, scope));
      this.#nested(value, frame);
    } else if (/^(getting|creating|registering|existing)$/.test(delegate.name)) {
      this.#chain({ links: [{ name, block: delegate.block }], rest: [] }, first, frame);
    } else if (delegate.name === "extra" && delegate.args) {
      scope.declare(name, evaluate(delegate.args[0] ?? [], scope));
      this.#chain({ links: [{ name: "extra" }, { name, args: delegate.args }], rest: [] }, first, frame);
    } else {
      const holder = evaluate(value, scope);
      scope.declare(name, isMembers(holder) ? holder.get(name) : undefined);
    }
  }

  #branch(statement: Phrase, frame: Frame): void {
    const holds = this.#holds(statement[1]?.inner ?? [], frame.scope);
    const elseAt = statement.findIndex((token) => is(token, "else"));
    const inner = holds === undefined ? uncertain(frame) : frame;
    if (holds !== false) this.#body(statement.slice(2, elseAt < 0 ? undefined : elseAt), inner);
    if (holds !== true && elseAt > 0) this.#body(statement.slice(elseAt + 1), inner);
  }

  /** A condition has a value only if it is the same in every build. */
  #holds(condition: Phrase, scope: Scope): boolean | undefined {
    if (condition.some((token) => is(token, "||"))) return undefined;
    const parts = splitAt(condition, "&&").map((part) => {
      const [operator, operand] = part.slice(-2);
      if (is(operator, "==", "!=") && is(operand, "null")) {
        const value = evaluate(part.slice(0, -2), scope);
        return value === undefined ? undefined : (value === null) === is(operator, "==");
      }
      const { links, rest } = chainOf(part);
      const asked = links.at(-1)?.name === "hasPlugin" && rest.length === 0 ? links.at(-1)?.args?.[0] : undefined;
      const isAppType = is(rest[0], "is") && rest.length === 2 && operand?.text.startsWith("Application");
      const plugin = isAppType ? "com.android.application" : asked && textOf(evaluate(asked, scope));
      return (plugin && this.visitor.hasPlugin?.(plugin)) || undefined;
    });
    return parts.includes(false) ? false : parts.includes(undefined) ? undefined : true;
  }

  #for(statement: Phrase, frame: Frame): void {
    const header = statement[1]?.inner ?? [];
    const items = evaluate(splitAt(header, "in")[1] ?? [], frame.scope);
    this.#loop(items, declaredName(header), frame, (inner) => this.#body(statement.slice(2), inner));
  }

  #loop(items: Value, name: string, frame: Frame, body: (frame: Frame) => void): void {
    for (const item of Array.isArray(items) ? items : [undefined]) {
      if (this.#budget < 0) return;
      const scope = frame.scope.child();
      scope.declare(name, item);
      body({ ...(Array.isArray(items) ? frame : uncertain(frame)), scope });
    }
  }

  #cases(statement: Phrase, frame: Frame): void {
    for (const block of statement.filter((token) => is(token, "{"))) {
      const bodies = lambdaOf(block).statements.flatMap((branch) => {
        const labelled = is(branch[0], "case", "default") ? branch.findIndex((token) => is(token, ":")) : -1;
        return splitAt(branch.slice(labelled + 1), "->");
      });
      for (const body of bodies) this.#body(body, uncertain(frame));
    }
  }

  #body(body: Phrase, frame: Frame): void {
    const [first] = body;
    const statements = first && is(first, "{") ? lambdaOf(first).statements : [body];
    this.#sequence(statements, { ...frame, scope: frame.scope.child() });
  }

  /** Closures and calls inside an expression may run at any time, or never. */
  #nested(phrase: Phrase, frame: Frame): void {
    for (const [at, token] of phrase.entries()) {
      if (is(token, "{")) this.#enter(token, uncertain(frame));
      else if (token.kind === "group") this.#nested(token.inner, frame);
      else if (token.kind === "word" && (is(phrase[at + 1], "(") || is(phrase[at - 1], "::"))) {
        const args = is(phrase[at + 1], "(") ? listOf(phrase[at + 1]?.inner ?? []) : [];
        for (const routine of frame.symbols.functions(token.text)) this.run(routine, args, uncertain(frame));
      }
    }
  }

  #enter(block: Token, frame: Frame): void {
    const { parameters, statements } = lambdaOf(block);
    const scope = frame.scope.child();
    for (const name of ["it", ...parameters]) scope.declare(name, undefined);
    this.walk(statements, { ...frame, scope });
  }

  #chain(chain: Chain, first: Token, outer: Frame): void {
    const { base, links, rest } = chain;
    const operator = is(rest[0], "=") ? "=" : is(rest[0], "+=") ? "+=" : undefined;
    const given = operator ? [rest.slice(1)] : listOf(rest);
    if (this.#changesVariable(chain, given, outer)) return;

    if (links.length > MAX_DEPTH) {
      this.visitor.exhausted(`${outer.file}:${first.line}`);
      return;
    }

    let frame = outer;
    for (const [at, link] of links.entries()) {
      const isLast = at === links.length - 1;
      const args = isLast && (operator || !link.args) ? given : (link.args ?? []);
      const before = link.optional ? uncertain(frame) : frame;
      const held = at === 0 && !isLast ? elementIn(link, before.scope) : undefined;
      frame = { ...before, path: [...before.path, ...(held ? [held] : segmentsOf(link, before.scope))] };
      const { block } = link;
      if (isLast || block) {
        const name = link.name === "apply" && !block ? link.name : (frame.path.at(-1) ?? "");
        const call = { ...frame, name, args, place: `${frame.file}:${first.line}`, chain, operator } as const;
        if (this.visitor.call(call)) continue;
      }
      const routines = operator || !(link.args || block || args.length > 0) ? [] : frame.symbols.functions(link.name);
      for (const routine of routines) this.run(routine, args, routines.length > 1 ? uncertain(before) : before);
      for (const arg of args) this.#nested(arg, frame);
      if (!block) continue;
      const items = LOOPS.test(link.name) ? evaluateChain(base, links.slice(0, at), frame.scope) : undefined;
      if (Array.isArray(items)) {
        const { parameters, statements } = lambdaOf(block);
        const inLoop = { ...outer, certain: frame.certain };
        this.#loop(items, parameters[0] ?? "it", inLoop, (inner) => this.walk(statements, inner));
        continue;
      }
      const inner = runsOnce(link, routines) ? frame : uncertain(frame);
      const enter = (changes: Partial<Frame> = {}): void => this.#enter(block, { ...inner, ...changes });
      if (!this.visitor.block?.(link, before, enter)) enter();
    }
    if (links.length === 0) this.#nested(rest, outer);
  }

  /** Handles an assignment to a variable, and forgets a list or map that a statement may have changed. */
  #changesVariable({ base, links, rest }: Chain, [value = []]: readonly Phrase[], frame: Frame): boolean {
    const [head] = links;
    const owner = head && !base && !head.args && !head.block ? frame.scope.ownerOf(head.name) : undefined;
    if (!head || !owner) return false;
    if (links.length === 1 && is(rest[0], "=", "+=")) {
      const sure = is(rest[0], "=") && (frame.certain || owner === frame.scope);
      owner.declare(head.name, sure ? evaluate(value, frame.scope) : undefined);
      this.#nested(value, frame);
      return true;
    }
    const held = owner.get(head.name);
    const onlyRead = links.some(({ name }) => LOOPS.test(name));
    if ((Array.isArray(held) || held instanceof Map) && !onlyRead) owner.declare(head.name, undefined);
    return false;
  }
}

function uncertain(frame: Frame): Frame {
  return { ...frame, certain: false };
}

/** Whether the link's block surely runs. `routines` are the project's own functions that it is handed to. */
function runsOnce({ name, args }: Link, routines: readonly Routine[]): boolean {
  const branches = routines.some(({ statements }) => statements.some(([first]) => is(first, "if", "when")));
  if (branches || LOOPS.test(name) || DEFERRED.test(name)) return false;
  return !args?.length || SELECTORS.test(name) || TRANSPARENT.test(name);
}

/** Where a variable and an element of a container share a name, the variable is meant. */
function elementIn({ name, args, block }: Link, scope: Scope): string | undefined {
  if (args || block || TRANSPARENT.test(name) || !scope.ownerOf(name)) return undefined;
  const value = scope.get(name);
  return (isMembers(value) && value.element) || UNNAMED;
}

function segmentsOf({ name, args: [argument] = [] }: Link, scope: Scope): string[] {
  const named = (): string => textOf(evaluate(argument ?? [], scope)) ?? UNNAMED;
  if (argument && SELECTORS.test(name)) return [named()];
  if (argument && name === "project") return [name, named()];
  if (argument && name === "with")
    return chainOf(argument).links.flatMap((link) => elementIn(link, scope) ?? segmentsOf(link, scope));
  if (LOOPS.test(name)) return [EVERY];
  if (TRANSPARENT.test(name)) return [];
  return [name.replace(/^set([A-Z])/, (_, letter: string) => letter.toLowerCase())];
}

/** What a piece of JavaScript may do, as far as its text tells. */
import { type AnyNode, type Expression, parse } from "acorn";
import { quote, shorten } from "../../../platform/text.ts";
import { Refusal } from "../problem.ts";

export interface Code {
  source: string;
  /** If it is one expression. */
  expression?: Expression;
  /** Every name that it uses, and those among them that it declares. */
  names: Set<string>;
  declared: Set<string>;
  /** The keys of `output` that it assigns to, and those that it uses in any other way. */
  assignedKeys: Set<string>;
  usedKeys: Set<string>;
  /** It uses `output` as a whole, or by a key that it computes. */
  usesAnyKey: boolean;
  /** It calls something or assigns to a property, and so may change an object that it reaches. */
  mayChangeObjects: boolean;
  definesFunction: boolean;
  /** Such as `name().firstName`. */
  fakerCalls: string[];
  strings: string[];
  /** Where each name stands, and the keyword of each declaration outside any block, which has no name. */
  words: { name?: string; start: number; end: number }[];
  /** The names that it declares outside any block, or assigns to without declaring them. */
  globals: string[];
}

function keyOf(node: AnyNode | undefined): string | undefined {
  if (node?.type !== "MemberExpression") return undefined;
  if (node.property.type === "Literal") return String(node.property.value);
  return !node.computed && node.property.type === "Identifier" ? node.property.name : undefined;
}

function isName(node: AnyNode | undefined, name: string): boolean {
  return node?.type === "Identifier" && node.name === name;
}

/** What the node assigns to or deletes. */
function targetOf(node: AnyNode | undefined): AnyNode | undefined {
  if (node?.type === "AssignmentExpression") return node.left;
  const changes = node?.type === "UpdateExpression" || (node?.type === "UnaryExpression" && node.operator === "delete");
  return changes ? node.argument : undefined;
}

function isOutputKey(node: AnyNode): boolean {
  return node.type === "MemberExpression" && isName(node.object, "output") && keyOf(node) !== undefined;
}

export function readCode(source: string, label = source): Code {
  const code: Code = {
    source,
    names: new Set(),
    declared: new Set(),
    assignedKeys: new Set(),
    usedKeys: new Set(),
    usesAnyKey: false,
    mayChangeObjects: false,
    definesFunction: false,
    fakerCalls: [],
    strings: [],
    words: [],
    globals: [],
  };
  const visit = (node: AnyNode, parent: AnyNode | undefined, declares: boolean): void => {
    const target = targetOf(node);
    if (/^(Call|New|TaggedTemplate)Expression$/.test(node.type)) code.mayChangeObjects = true;
    if (target && target.type !== "Identifier" && !isOutputKey(target)) code.mayChangeObjects = true;
    if (target?.type === "Identifier") code.globals.push(target.name);
    if (node.type === "VariableDeclaration" && parent?.type === "Program") {
      code.words.push({ start: node.start, end: node.start + node.kind.length });
      for (const { id } of node.declarations) if (id.type === "Identifier") code.globals.push(id.name);
    }
    if (/Function|Class/.test(node.type)) code.definesFunction = true;
    if (node.type === "Literal" && typeof node.value === "string") code.strings.push(node.value);
    if (isOutputKey(node)) (targetOf(parent) === node ? code.assignedKeys : code.usedKeys).add(keyOf(node) as string);
    if (node.type === "Identifier") {
      code.names.add(node.name);
      code.words.push(node);
      if (declares) code.declared.add(node.name);
      if (node.name === "output" && !(parent && isOutputKey(parent))) code.usesAnyKey = true;
    }
    if (node.type === "MemberExpression" && isName(node.object, "faker")) code.fakerCalls.push(`${keyOf(node)}`);
    if (node.type === "MemberExpression" && node.object.type === "CallExpression") {
      const { callee } = node.object;
      if (callee.type === "MemberExpression" && isName(callee.object, "faker"))
        code.fakerCalls.push(`${keyOf(callee)}().${keyOf(node)}`);
    }
    for (const [key, member] of Object.entries(node)) {
      const isLabel =
        key === "label" || ((key === "property" || key === "key") && !(node as { computed?: boolean }).computed);
      const binds = ["id", "params", "param"].includes(key) || (declares && key !== "right");
      for (const child of isLabel ? [] : [member].flat())
        if (typeof child?.type === "string") visit(child, node, binds);
    }
  };
  try {
    const program = parse(source, { ecmaVersion: "latest" });
    const [first, second] = program.body;
    if (first?.type === "ExpressionStatement" && !second) code.expression = first.expression;
    visit(program, undefined, false);
  } catch (error) {
    throw new Refusal("javascript", `${quote(shorten(label, 80))} is not JavaScript: ${(error as Error).message}`);
  }
  return code;
}

/** The parts of `"a" + b + c`, if `+` is sure to join text there. */
export function joinedParts({ source, expression }: Code): string[] | undefined {
  const parts: Expression[] = [];
  let rest = expression;
  for (; rest?.type === "BinaryExpression" && rest.operator === "+"; rest = rest.left as Expression)
    parts.unshift(rest.right);
  if (!rest || parts.length === 0) return undefined;
  parts.unshift(rest);
  const joinsText = parts.slice(0, 2).some((part) => part.type === "Literal" && typeof part.value === "string");
  return joinsText ? parts.map(({ start, end }) => source.slice(start, end)) : undefined;
}

/** For `NAME == "text"` and its kin. */
export function comparisonIn({ expression }: Code): { name: string; text: string; equal: boolean } | undefined {
  if (expression?.type !== "BinaryExpression" || !/^[=!]==?$/.test(expression.operator)) return undefined;
  const { left, right, operator } = expression;
  if (left.type !== "Identifier" || right.type !== "Literal" || typeof right.value !== "string") return undefined;
  return right.value ? { name: left.name, text: right.value, equal: operator[0] === "=" } : undefined;
}

/** Whether it asks of the name only if it has a value. */
export function onlyAsksIfSet({ source }: Code, name: string): boolean {
  const asked = new RegExp(
    `typeof\\s+${name}\\b|!\\s*${name}\\b(?!\\s*[.[(])|\\b${name}\\s*[=!]==?\\s*(null|undefined|""|'')`,
    "g",
  );
  const rest = source.replace(asked, "").replace(/"[^"\n]*"|'[^'\n]*'|\/\/.*/g, "");
  return !new RegExp(`\\b${name}\\b`).test(rest);
}

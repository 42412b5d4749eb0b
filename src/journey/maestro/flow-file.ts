import * as v from "valibot";
import { isAlias, isMap, isNode, isScalar, isSeq, type YAMLMap } from "yaml";
import { isObject } from "../../platform/exact-json.ts";
import { quote, shorten } from "../../platform/text.ts";
import { type Place, Refusal } from "./problem.ts";
import { read, Text, TextMap } from "./values.ts";
import { MAX_TOKENS, readDocuments } from "./yaml-documents.ts";

const MAX_NESTING = 64;

export interface FlowFile {
  path: string;
  /** Scalars are the text that was written, so `007` and `1.50` stay as they are. */
  header: Record<string, unknown>;
  commands: unknown[];
  /** What is written in the file but has no effect in Maestro. */
  notes: { place: Place; message: string }[];
  /** Where an item of a list, or a key of a map, stands in this file. */
  placeOf(container: object, key: string | number): Place;
}

/** Tells a flow, even a broken one, from a `config.yaml` or other YAML in the same folder. */
export function looksLikeFlow(text: string): boolean {
  const header = text.search(/^["']?(appId|url)["']? *:/m);
  return (
    (header >= 0 && /^---/m.test(text.slice(header))) || /^- +(launchApp|tapOn|runFlow|assertVisible)\b/m.test(text)
  );
}

/** Reads the two YAML documents of a flow: a header and a list of commands. */
export function parseFlowFile(path: string, text: string): FlowFile {
  const yaml = readDocuments(text);
  if (!yaml) {
    const message = `the flow is over the limit of ${MAX_TOKENS} YAML tokens (words, marks and spaces)`;
    throw new Refusal("unsupported", message, { file: path, line: 1 });
  }
  const { documents, lineCounter } = yaml;
  const notes: FlowFile["notes"] = [];
  const at = (offset = 0): Place => ({ file: path, line: lineCounter.linePos(offset).line || 1 });
  const fail = (message: string, offset?: number): never => {
    const place = at(offset);
    const line = text.split(/\r\n?|\n/)[place.line - 1] ?? "";
    const cause = /[:-]\u00a0/.test(line) ? " (this line has a no-break space where YAML needs a plain one)" : "";
    throw new Refusal("invalid", message + cause, place);
  };
  const offsets = new WeakMap<object, Map<string | number, number | undefined>>();

  const record = (node: unknown, value: unknown, depth: number, isListItem = false): void => {
    if (isAlias(node)) fail("Maestro does not expand a YAML alias: it reads its name as text", node.range?.[0]);
    if (!isMap(node) && !isSeq(node)) return;
    if (depth > MAX_NESTING) fail(`nested more than ${MAX_NESTING} deep`, node.range?.[0]);
    const members = isMap(node)
      ? node.items.map(({ key, value: item }) => ({ key: String(isScalar(key) ? key.value : key), start: key, item }))
      : node.items.map((item, key) => ({ key, start: item, item }));
    const starts = new Map<string | number, number | undefined>();
    offsets.set(value as object, starts);
    for (const { key, start } of members) {
      const offset = isNode(start) ? start.range?.[0] : undefined;
      if (starts.has(key)) {
        const message = `the key ${quote(shorten(String(key), 60))} is given twice`;
        // A command is a list item, and has one key.
        if (isListItem) fail(message, offset);
        notes.push({ place: at(offset), message: `${message}; the last counts, as in Maestro` });
      }
      starts.set(key, offset);
    }
    for (const [key, item] of new Map(members.map(({ key, item }) => [key, item]))) {
      const member = (value as Record<string | number, unknown>)[key];
      if (member) record(item, member, depth + 1, isSeq(node));
      if (key === "arguments" && isMap(item) && isObject(member))
        typeExtras(item, member, (message, offset) => {
          throw new Refusal("unsupported", message, at(offset));
        });
    }
  };

  const parts: { value: unknown; offset: number }[] = [];
  for (const document of documents) {
    const [offset] = document.range;
    if (parts.length === 2) {
      if (isScalar(document.contents) && !document.contents.value) continue;
      notes.push({ place: at(offset), message: "Maestro never runs what follows this ---, so it is left out" });
      break;
    }
    const [error] = document.errors;
    if (error) fail(`not valid YAML: ${shorten(error.message, 200)}`, error.pos[0]);
    let value: unknown;
    try {
      value = document.toJS();
    } catch (cause) {
      fail(`not valid YAML: ${shorten((cause as Error).message, 200)}`, offset);
    }
    record(document.contents, value, 0);
    if (value) parts.push({ value, offset });
  }
  const [header, commands] = parts;
  if (!isObject(header?.value) || !Array.isArray(commands?.value)) {
    return fail("a flow is a header, a line with ---, and a list of commands", commands?.offset);
  }
  return {
    path,
    header: header.value,
    commands: commands.value,
    notes,
    placeOf: (container, key) => at(offsets.get(container)?.get(key)),
  };
}

/** An intent extra has the type that YAML gives it: `true` is a boolean and `"true"` a string. */
function typeExtras(
  node: YAMLMap,
  extras: Record<string, unknown>,
  refuse: (message: string, offset?: number) => never,
): void {
  for (const { key, value } of node.items) {
    if (!isScalar(key) || !isScalar(value) || value.type !== "PLAIN") continue;
    const text = String(value.value);
    if (/^(true|false)$/i.test(text)) extras[String(key.value)] = text.toLowerCase() === "true";
    else if (/^-?\d+\.0+$/.test(text))
      refuse(`the argument ${text} would be sent as a whole number, where Maestro sends a double`, value.range?.[0]);
    else if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(text)) extras[String(key.value)] = Number(text);
  }
}

const HeaderSchema = v.looseObject({ appId: Text, name: Text, tags: v.optional(v.array(v.string())), env: TextMap });

export function readHeader({ header }: FlowFile): v.InferOutput<typeof HeaderSchema> {
  return read("the header", HeaderSchema, header);
}

import { normalize } from "../../screen/node.ts";
import type { Screen, Summary } from "../store/schema.ts";
import { STRING_HOLDER } from "./code/code-facts.ts";
import { COMPUTED, type FileFacts, type Value } from "./facts.ts";
import { screenOf } from "./file-facts.ts";

export interface ReadFile {
  moduleId: string;
  path: string;
  facts: FileFacts;
}

export type FileSummary = Required<Pick<Summary, "elements" | "screens" | "strings" | "logcat">>;

type Definition = { value: Value; file: ReadFile };

/** Constants that name constants, and the longest id or text that they may add up to. */
const MAX_DEPTH = 4;
const MAX_LENGTH = 2_000;
/** What reads the value of an enum's entry. */
const ENUM_VALUE = /\.(tag|testTag|value|id|key|route|identifier)$/;

/** A whole project's constants and strings, in which the names that one file uses are looked up. */
export class Names {
  /** Null where the key has several values. */
  readonly #constants = new Map<string, Definition | null>();
  readonly #strings = new Map<string, string>();
  readonly #resolved = new Map<Definition, string>();

  constructor(files: Iterable<ReadFile>) {
    for (const file of files) {
      const { moduleId, path, facts } = file;
      for (const { name, owner, value } of facts.constants) {
        const shared = owner === undefined ? [] : [name, `${owner}.${name}`];
        const keys = [
          `${path} ${name}`,
          `${path} ${owner}.${name}`,
          ...shared,
          ...shared.map((key) => `${moduleId} ${key}`),
        ];
        const definition = { value, file };
        for (const key of keys) {
          const known = this.#constants.get(key);
          if (known === undefined) this.#constants.set(key, definition);
          else if (JSON.stringify(known?.value) !== JSON.stringify(value)) this.#constants.set(key, null);
        }
      }
      for (const { name, text } of facts.strings) {
        for (const key of [name, `${moduleId} ${name}`]) {
          // A flavour may override a string, but only `main` is sure to be in the build.
          if (!this.#strings.has(key) || (key !== name && path.includes("src/main/"))) this.#strings.set(key, text);
        }
      }
    }
  }

  /** A file's facts as a shard has them. An id or a text of which too little is known is left out. */
  summaryOf(file: ReadFile): FileSummary {
    const { facts, path } = file;
    const screen = screenOf(path);
    const elements = facts.elements.flatMap(({ actions, ...values }) => {
      const resourceId = values.resourceId && telling(this.#literal(values.resourceId, file));
      const text = this.#text(values.text, file);
      const contentDescription = this.#text(values.contentDescription, file);
      if (!resourceId && !text && !contentDescription) return [];
      const known = { ...(resourceId && { resourceId }), ...(text && { text }) };
      return { screen, ...known, ...(contentDescription && { contentDescription }), actions };
    });
    const screens = facts.screens.flatMap(({ name: written, kind, title, className, layouts, leadsTo }): Screen[] => {
      const [first] = written;
      // A route whose value cannot be told is still known by its name in the code.
      const name =
        telling(this.#literal(written, file)) ?? (typeof first === "object" && /[A-Z]/.test(first.name) && first.name);
      return name ? [{ name, kind, file: path, title: this.#text(title, file), className, layouts, leadsTo }] : [];
    });
    const strings = facts.strings.flatMap(({ name, text }) => (normalize(text) ? { name, text: normalize(text) } : []));
    return { elements, screens, strings, logcat: facts.logcat };
  }

  #text(value: Value | undefined, file: ReadFile): string | undefined {
    if (!value) return undefined;
    const [first] = value;
    const named = value.length === 1 && typeof first === "object" ? this.#stringNamed(first.name, file) : undefined;
    const literal = named ?? this.#literal(value, file);
    // React Native and Flutter name a translation by a literal key, with or without `namespace:`.
    const isKey = named === undefined && !/\.(kt|java|xml)$/.test(file.path);
    const translated = isKey ? this.#strings.get(literal.replace(/^\w+:(?=\w)/, "")) : undefined;
    return telling(normalize(translated ?? literal));
  }

  /** `R.string.title`; in Dart and scripts also `l10n.title` and `t.cart.title`. */
  #stringNamed(name: string, { moduleId, path }: ReadFile): string | undefined {
    const words = name.split(".");
    const isResource = STRING_HOLDER.test(words.at(-2) ?? "");
    const holder = words.findIndex((word) => /^(t|S|loc|strings)$|l10n|i18n|locali[sz]|translation/i.test(word));
    if (!isResource && (holder < 0 || /\.(kt|java)$/.test(path))) return undefined;
    const keys = [words.slice(holder + 1).join("."), words.at(-1) ?? ""];
    return keys.map((key) => this.#strings.get(`${moduleId} ${key}`) ?? this.#strings.get(key)).find(Boolean);
  }

  #literal(value: Value, file: ReadFile, depth = 0): string {
    const parts = value.map((part) => {
      if (typeof part === "string") return part;
      const found = this.#constant(part.name, file) ?? this.#constant(part.name.replace(ENUM_VALUE, ""), file);
      if (!found || depth >= MAX_DEPTH) return COMPUTED;
      if (!this.#resolved.has(found)) {
        // A constant that names itself ends here.
        this.#resolved.set(found, COMPUTED);
        this.#resolved.set(found, this.#literal(found.value, found.file, depth + 1));
      }
      return this.#resolved.get(found) ?? COMPUTED;
    });
    const isTooLong = parts.reduce((length, part) => length + part.length, 0) > MAX_LENGTH;
    return isTooLong ? COMPUTED : parts.join("").replace(/\*+/g, COMPUTED);
  }

  /** The nearest definition counts: the file's own, the imported one, the module's, and then the project's only one. */
  #constant(written: string, { moduleId, path, facts }: ReadFile): Definition | undefined {
    const name = written.replace(".Companion.", ".").split(".").slice(-2).join(".");
    const owner = facts.imports?.get(name);
    // A bare name in lower case is more likely a parameter than another file's constant.
    const shared = owner ? `${owner}.${name}` : /^[A-Z]|^k[A-Z]|\./.test(name) && name;
    const keys = [`${path} ${name}`, ...(shared ? [`${moduleId} ${shared}`, shared] : [])];
    return keys.map((key) => this.#constants.get(key)).find((found) => found !== undefined) ?? undefined;
  }
}

function telling(text: string): string | undefined {
  return (text.includes(COMPUTED) ? /\p{L}{2}/u : /\S/).test(text) ? text : undefined;
}

/** A workspace's `config.yaml`, which says which of its flows are tests. */
import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { escapePattern } from "../../platform/text.ts";
import { validate } from "../../platform/validate.ts";
import { readDocuments } from "./yaml-documents.ts";

const WordsSchema = v.optional(
  v.pipe(
    v.union([v.string(), v.array(v.string())]),
    v.transform((words) => [words].flat().filter(Boolean)),
  ),
  [],
);

const ConfigSchema = v.looseObject({
  flows: WordsSchema,
  includeTags: WordsSchema,
  excludeTags: WordsSchema,
  executionOrder: v.optional(v.looseObject({ flowsOrder: WordsSchema }), {}),
});

export interface WorkspaceConfig {
  /** Whether `flows` takes this path from the workspace's folder. */
  takes(path: string): boolean;
  takesTags(tags: readonly string[]): boolean;
  /** The names of the flows that run first. */
  order: string[];
}

/** With no text, it is the config of a workspace that has none. */
export function parseWorkspaceConfig(text: string, source: string): WorkspaceConfig {
  const [document] = readDocuments(text)?.documents ?? [];
  const [error] = document?.errors ?? [];
  if (error) throw new Failure("CONFIG_INVALID", `${source} is not valid YAML: ${error.message}`);
  const entries = Object.entries(document?.toJS() || {}).filter(([, value]) => value);
  const { flows, includeTags, excludeTags, executionOrder } = validate(
    ConfigSchema,
    Object.fromEntries(entries),
    source,
  );
  const globs = flows.length > 0 ? flows : ["*"];
  const wanted = globs.filter((glob) => !glob.startsWith("!")).map(patternOf);
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => patternOf(glob.slice(1)));
  return {
    takes: (path) => wanted.some((glob) => glob.test(path)) && !unwanted.some((glob) => glob.test(path)),
    takesTags: (tags) =>
      (includeTags.length === 0 || tags.some((tag) => includeTags.includes(tag))) &&
      !tags.some((tag) => excludeTags.includes(tag)),
    order: executionOrder.flowsOrder,
  };
}

/** Java's globs, in which `**` crosses folders wherever it stands. */
function patternOf(glob: string): RegExp {
  const translate = (part: string): string =>
    part.replace(
      /\*\*+|\{([^{}]*)\}|\[(!?)([\w.-]+)\]|./gs,
      (whole, choices?: string, not?: string, letters?: string) => {
        if (choices !== undefined) return `(?:${choices.split(",").map(translate).join("|")})`;
        if (letters) return `[${not ? "^" : ""}${letters}]`;
        return whole.startsWith("**") ? ".*" : whole === "*" ? "[^/]*" : whole === "?" ? "[^/]" : escapePattern(whole);
      },
    );
  return new RegExp(`^${translate(glob.replace(/^\.\//, ""))}$`);
}

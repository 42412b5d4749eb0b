import * as v from "valibot";
import type { Found } from "../../context/find.ts";
import type { Summary } from "../../context/store/schema.ts";
import { PositiveSchema, TextSchema } from "../../platform/fields.ts";
import { quote } from "../../platform/text.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { defineCommand } from "../command.ts";
import { optional, projectFlag } from "../flags.ts";
import { contextFlag } from "./shared.ts";

const MAX_WORDS = 200;

export default defineCommand({
  name: "context find",
  summary: "Find the app's screens, ids and strings that match some words",
  input: v.strictObject({
    words: v.pipe(
      v.array(TextSchema),
      v.check((words) => words.join(" ").length <= MAX_WORDS, `must have at most ${MAX_WORDS} characters in all`),
      v.description("Words of a screen's name, an id or a text"),
    ),
    limit: optional(PositiveSchema, "How many of each kind to give (default: 6)"),
    ...projectFlag,
    ...contextFlag,
  }),
  positionals: ["words"],
  examples: ["taphound context find sign in", "taphound context find cart total --limit 20 --json"],
  sideEffect: "none",
  async run(input, { cwd, signal }) {
    const { findInContext } = await import("../../context/find.ts");
    const found = await findInContext(resolveProject(cwd, input.project), input, signal);
    return { status: "searched", exitCode: 0 as const, ...found };
  },
  render: (answer) => renderFound(answer),
});

/** A locator that works, and the words that it leaves out. The source's text of a field is its hint, which only `label` matches. */
function locatorAndLabels({ resourceId, text, contentDescription, actions }: Summary["elements"][number]): string[] {
  const labels = [text, contentDescription].filter((label) => label !== undefined).map(quote);
  if (resourceId) return [JSON.stringify({ resourceId }), ...labels];
  const key = text === undefined ? "contentDescription" : actions.includes("inputText") ? "label" : "text";
  return [JSON.stringify({ [key]: text ?? contentDescription }), ...labels.slice(1)];
}

function renderFound({ screens, elements, strings, logcat, more, notes }: Found): string {
  const labelled = (label: string, names: readonly string[] = []): string =>
    names.length > 0 ? `${label} ${names.join(", ")}` : "";
  const section = (heading: string, rows: (string | undefined)[][], left = 0): string[] => {
    const lines = rows.map((cells) => `  ${cells.filter(Boolean).join("  ")}`);
    return rows.length > 0 ? [left > 0 ? `${heading} (${left} more)` : heading, ...lines] : [];
  };
  const lines = [
    ...section(
      "Screens",
      screens.map(({ name, kind, title, className, layouts, leadsTo, file, module }) => [
        name,
        kind,
        title && quote(title),
        className,
        labelled("shows", layouts),
        labelled("leads to", leadsTo),
        file ?? module,
      ]),
      more.screens,
    ),
    ...section(
      "Elements",
      elements.map((element) => [
        ...locatorAndLabels(element),
        element.actions.join(" "),
        `in ${element.screen}`,
        element.module,
      ]),
      more.elements,
    ),
    ...section(
      "Strings",
      strings.map(({ name, text, screens, module }) => [quote(text), name, labelled("in", screens), module]),
      more.strings,
    ),
    ...section(
      "Log lines",
      logcat.map(({ tag, pattern, module }) => [tag, quote(pattern), module]),
      more.logcat,
    ),
  ];
  return [...(lines.length > 0 ? lines : ["Nothing matches."]), ...notes.map((note) => `Note: ${note}`)].join("\n");
}

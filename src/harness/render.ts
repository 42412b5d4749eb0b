import { columns } from "../platform/text.ts";
import type { Envelope } from "./envelope.ts";
import type { Inspection } from "./inspect.ts";
import type { ToolList } from "./registry/registry.ts";
import type { RunAnswer } from "./run/run.ts";

/** The harness's answers as text for a person. */

export function table(rows: string[][]): string[] {
  return columns(rows, "  ");
}

const valueText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function factRows(facts: object): string[] {
  return table(Object.entries(facts).map(([key, value]) => [key, valueText(value)]));
}

function withEnding(lines: string[], { warnings = [], next_actions = [], error }: Envelope<unknown>): string {
  return [
    ...lines,
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(error
      ? [`${error.type}: ${error.message}`, `  ${error.fix}`]
      : next_actions.map((action) => `Next: ${action}`)),
  ].join("\n");
}

export function renderTools({ data }: ToolList): string {
  const sections = data?.tools.map(({ name, description, capabilities }) =>
    [`${name}: ${description}`, ...table(capabilities.map((each) => [each.id, each.side_effect, each.summary]))].join(
      "\n",
    ),
  );
  return sections?.join("\n\n") ?? "";
}

export function renderRun(answer: RunAnswer): string {
  const { output, ...facts } = answer.data ?? { output: undefined };
  return withEnding(
    [...(typeof output === "string" && answer.ok ? [output.trimEnd()] : []), ...factRows(facts)],
    answer,
  );
}

export function renderInspection(answer: Inspection): string {
  const { capability, status, created_at, headline, facts = {}, artifacts = [] } = answer.data ?? {};
  if (!capability) return withEnding([], answer);
  const files = table(artifacts.map(({ path, role }) => [path, role ?? ""]));
  const heading = [`${capability}: ${status}${created_at ? `, ${created_at}` : ""}`, ...(headline ? [headline] : [])];
  return withEnding([...heading, ...factRows(facts), answer.ok ? "Files, all intact:" : "Files:", ...files], answer);
}

import { commands } from "../src/cli/commands.ts";
import { valueHintOf } from "../src/cli/help.ts";
import { type Parameter, parametersOf } from "../src/cli/parameters.ts";
import type { Command } from "../src/platform/command.ts";
import { FAILURES } from "../src/platform/failure-codes.ts";

const BLAME = {
  1: "The app failed, or a generation session refused",
  2: "The input is wrong",
  3: "The environment failed",
  4: "TapHound failed, or was interrupted",
} as const;

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

function page(source: string, blocks: readonly string[]): string {
  return `${[`<!-- Made from ${source} by \`bun run docs\`. Edit the source. -->`, ...blocks].join("\n\n")}\n`;
}

/** Keeps Markdown from reading `<id>` as a tag and `*` as emphasis. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function parameterRow(parameter: Parameter): string[] {
  const { label, type, required, fallback, description } = parameter;
  const notes = [required && "Required.", String(fallback ?? "") && `Default: \`${fallback}\`.`].filter(Boolean);
  const value = type === "boolean" ? "" : `\`${valueHintOf(parameter)}\``;
  return [`\`${label}\``, value, [`${prose(description)}.`, ...notes].join(" ")];
}

function commandSection(command: Command): string[] {
  const rows = parametersOf(command).map(parameterRow);
  return [
    `### ${command.name}`,
    `${prose(command.summary)}.`,
    ["```sh", ...command.examples, "```"].join("\n"),
    ...(rows.length > 0 ? [table(["Argument", "Value", "Meaning"], rows)] : []),
  ];
}

function cliPage(): string {
  const sorted = commands.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const link = ({ name }: Command): string => `[\`${name}\`](#${name.replaceAll(" ", "-")})`;
  const enveloped = sorted.filter(({ envelope }) => envelope).map(({ name }) => `\`${name}\``);
  return page("the command list in src/commands", [
    "# Command line",
    table(
      ["Command", "What it does", "Side effect"],
      sorted.map((command) => [link(command), prose(command.summary), `\`${command.sideEffect}\``]),
    ),
    "## Conventions",
    [
      "- Every command takes `--json` and `--help`. `taphound --version` prints the version.",
      "- With `--json`, stdout is one line of JSON whose `exitCode` is the process's, whatever went wrong. Progress and questions go to stderr.",
      `- A failure without a report is \`{status: "error", exitCode, failure: {code, message, hint, details?}}\`; [Troubleshooting](troubleshooting.md) lists the codes. ${enveloped.join(", ")} answer in the [harness's envelope](harness.md#the-envelope) instead.`,
      "- A value follows its flag, or is joined to it by `=`. One that begins with a dash needs the `=`. After `--` nothing is a flag.",
      "- A flag marked `...` takes a list. Repeat the flag or, in a command without positional arguments, put the values after it.",
      "- An unknown command or flag, a missing value and a single flag given twice are refused with exit 2.",
      "- SIGINT, SIGTERM and SIGHUP give a command up to 10 s to put the device back and answer with exit 4. A second Ctrl-C ends it at once.",
      "- Colour is used only on a terminal, and never when `NO_COLOR` is set.",
    ].join("\n"),
    table(["Exit", "Meaning"], [["0", "Passed, or done"], ...Object.entries(BLAME)]),
    "## Commands",
    ...sorted.flatMap(commandSection),
  ]);
}

function troubleshootingPage(): string {
  const rowsOf = (exit: string): string[][] =>
    Object.entries(FAILURES)
      .filter(([, [exitCode]]) => String(exitCode) === exit)
      .map(([code, [, cause, fix]]) => [`\`${code}\``, cause, fix]);
  return page("src/platform/failure-codes.ts", [
    "# Troubleshooting",
    "Every failure has one of these codes, a `message` that says what was seen, and a `hint` that says what to do. In a `--json` answer it is `report.primaryFailure`, or `failure` if there is no report. For exit 3, start with `taphound doctor`.",
    ...Object.entries(BLAME).flatMap(([exit, blame]) => [
      `## Exit ${exit}: ${blame.replace(/^The/, "the")}`,
      table(["Code", "Cause", "Fix"], rowsOf(exit)),
    ]),
  ]);
}

export const GENERATED_PAGES = {
  "docs/reference/cli.md": cliPage,
  "docs/reference/troubleshooting.md": troubleshootingPage,
};

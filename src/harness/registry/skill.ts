import type { CommandContext } from "../../platform/command-context.ts";
import { type Envelope, okEnvelope } from "../envelope.ts";
import type { Capability } from "../tool.ts";
import { findCapability, findTool, loadRegistry, type RegistryFlags } from "./registry.ts";

const MAX_DESCRIPTION = 1024;

const joinLines = (text: string): string => text.replace(/\s+/g, " ").trim();

export function exportSkill(
  flags: RegistryFlags & { name: string },
  context: CommandContext,
): Envelope<{ skill_md: string }> {
  const registry = loadRegistry(flags, context);
  const { name } = flags;
  const single = name.includes(".") ? findCapability(registry, name) : undefined;
  const tool = findTool(registry, single?.tool ?? name);
  const description = joinLines(single?.summary ?? tool.description);
  const skill = name.replace(".", "-");
  const lines = [
    "---",
    `name: ${skill}`,
    `description: ${JSON.stringify(description.slice(0, MAX_DESCRIPTION))}`,
    "---",
    "",
    `# ${joinLines(tool.displayName)}`,
    "",
    joinLines(tool.description),
    "",
    `1. Check that the tool can run: \`taphound doctor ${tool.name} --json\`.`,
    "2. Write the input to a JSON file, and run the capability's command below.",
    "3. Read `ok`. When it is false, `error.message` says why and `error.fix` what to do.",
    "4. Review the result before anything is published: `taphound inspect <data.bundle_dir> --json`.",
    ...(single ? [single] : tool.capabilities).flatMap(section),
  ];
  return okEnvelope(
    { skill_md: `${lines.join("\n")}\n` },
    { next_actions: [`Save skill_md as ${skill}/SKILL.md in the agent's skills folder.`] },
  );
}

function section({ id, summary, sideEffect, inputSchema, examples }: Capability): string[] {
  const fields = Object.entries(inputSchema.properties ?? {}).map(([key, property]) => {
    const type = property.enum?.map((choice) => JSON.stringify(choice)).join(" or ") ?? property.type ?? "any";
    const notes = [
      type,
      ...(inputSchema.required?.includes(key) ? ["required"] : []),
      ...("default" in property ? [`default ${JSON.stringify(property.default)}`] : []),
    ];
    return joinLines(`- \`${key}\` (${notes.join(", ")})${property.description ? `: ${property.description}` : ""}`);
  });
  const gate =
    " It is blocked unless you add `--allow-external-write`: do so only after the user has approved this run.";
  return [
    "",
    `## ${id}`,
    "",
    joinLines(summary),
    "",
    `Run: \`taphound run ${id} input.json --json\`. Side effect: \`${sideEffect}\`.${sideEffect === "external_write" ? gate : ""}`,
    "",
    ...(fields.length > 0 ? fields : ["The input is `{}`."]),
    ...examples.flatMap((example) => [
      "",
      typeof example === "string" ? `As a command: \`${example}\`` : `Example input: \`${JSON.stringify(example)}\``,
    ]),
  ];
}

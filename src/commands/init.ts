import * as v from "valibot";
import { Failure } from "../platform/failure.ts";
import { resolveProject } from "../workspace/layout.ts";
import { defineCommand } from "./command.ts";
import { optional, projectFlag, toggle } from "./flags.ts";

export default defineCommand({
  name: "init",
  summary: "Install the skills that teach a coding agent to use TapHound",
  input: v.strictObject({
    agent: optional(v.array(v.string()), "Any of claude, codex, gemini, cursor, droid and other (default: ask)"),
    global: toggle("Install under the home folder, for every project"),
    ...projectFlag,
  }),
  examples: ["taphound init --agent claude,codex", "taphound init --agent claude --global"],
  sideEffect: "local_files",
  destructive: true,
  async run({ agent, global, project }, { ask, cwd }) {
    const { AGENT_NAMES, AGENTS, installSkills, parseAgents } = await import("../workspace/skills.ts");
    if (global && project) {
      throw new Failure("CONFIG_INVALID", "--global and --project name two places.", { hint: "Pass one of them." });
    }
    const root = global ? (await import("node:os")).homedir() : resolveProject(cwd, project);
    const choices = AGENT_NAMES.map((value) => ({ value, label: AGENTS[value].label, hint: AGENTS[value].folder }));
    const agents = agent ? parseAgents(agent) : await ask?.multiselect("Which agents get the skills?", choices);
    if (!agents?.length) {
      const message = agents ? "No agent was chosen." : "No agent was named, and there is no terminal to ask at.";
      throw new Failure("NO_AGENTS_SELECTED", message, { hint: `Pass --agent with any of ${AGENT_NAMES.join(",")}.` });
    }
    return { status: "installed", exitCode: 0 as const, agents, root, ...installSkills(root, agents) };
  },
  render: ({ root, skills, kept }) =>
    [
      `Installed in ${root}:`,
      ...skills.flatMap(({ paths }) => paths.map((path) => `  ${path}`)).sort(),
      ...kept.map(({ path, copy }) => `Replaced ${path}, which may hold edits. The old file is now ${copy}.`),
    ].join("\n"),
});

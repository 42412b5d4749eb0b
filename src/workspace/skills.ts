import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { listAssets, readAsset } from "../platform/assets.ts";
import { Failure, unlessFailure } from "../platform/failure.ts";
import { jsonText, portablePath, renameFile } from "../platform/files.ts";
import { textHash } from "../platform/hash.ts";
import { nearest, quote } from "../platform/text.ts";
import { mayReplace, type ReplaceRule, writeUserFile } from "../platform/user-file.ts";
import { validate } from "../platform/validate.ts";
import { readJson } from "./json-file.ts";

/** Where each agent looks for skills, under the project and under the home folder alike. */
export const AGENTS = {
  claude: { label: "Claude Code", folder: ".claude/skills" },
  codex: { label: "Codex", folder: ".agents/skills" },
  gemini: { label: "Gemini CLI", folder: ".agents/skills" },
  cursor: { label: "Cursor", folder: ".cursor/skills" },
  droid: { label: "Droid", folder: ".factory/skills" },
  other: { label: "Other", folder: ".agents/skills" },
} as const;

export type Agent = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as Agent[];

export interface InstalledSkill {
  name: string;
  paths: string[];
}

/** An edited file that was replaced, and where the edit is now. Both paths start at the root. */
export interface KeptCopy {
  path: string;
  copy: string;
}

/** The hash of each file as `init` wrote it, which tells an older version from an edit. */
const RECORD_FILE = ".taphound-skills.json";

/** Reads names as people type them: `claude,codex`, `Claude, codex`, or one to an argument. */
export function parseAgents(lists: readonly string[]): Agent[] {
  const names = lists.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  return [...new Set(names)].map((name) => {
    if (Object.hasOwn(AGENTS, name)) return name as Agent;
    const meant = nearest(name, AGENT_NAMES);
    throw new Failure("UNKNOWN_AGENT", `Unknown agent ${quote(name)}.${meant ? ` Did you mean ${meant}?` : ""}`);
  });
}

/** Writes our skills' files under `root`. Other files stay, even those inside our skills' folders. */
export function installSkills(root: string, agents: readonly Agent[]): { skills: InstalledSkill[]; kept: KeptCopy[] } {
  const folders = [...new Set(agents.map((agent) => AGENTS[agent].folder))];
  const files = new Map(listAssets("skills").map((path) => [path.slice("skills/".length), readAsset(path)]));
  const kept = folders.flatMap((folder) => installIn(root, folder, files));
  const names = new Set([...files.keys()].flatMap((file) => file.split("/", 1)));
  return { skills: [...names].map((name) => ({ name, paths: folders.map((folder) => `${folder}/${name}`) })), kept };
}

function installIn(root: string, folder: string, files: ReadonlyMap<string, Uint8Array>): KeptCopy[] {
  const recordPath = join(root, folder, RECORD_FILE);
  const written = readRecord(recordPath);
  const kept: KeptCopy[] = [];
  for (const [file, content] of files) {
    const path = join(root, folder, file);
    const rule: ReplaceRule = { isOurs: () => written[file] === textHash(readFileSync(path)) };
    if (!mayReplace(path, rule, content))
      kept.push({ path: `${folder}/${file}`, copy: portablePath(root, setAside(path)) });
    writeUserFile(path, content, rule);
  }
  const hashes = [...files].map(([file, content]) => [file, textHash(content)]);
  writeUserFile(recordPath, jsonText(Object.fromEntries(hashes)), { force: true });
  return kept;
}

/** Without a record that can be read, every file that differs counts as edited. */
function readRecord(path: string): Record<string, string> {
  return unlessFailure(() => validate(v.record(v.string(), v.string()), readJson(path), path)) ?? {};
}

/** Renames a file to NAME.bak, or NAME.2.bak and so on: agents load no such file, and an earlier copy stays. */
function setAside(path: string): string {
  for (let number = 1; ; number++) {
    const copy = `${path}${number > 1 ? `.${number}` : ""}.bak`;
    if (lstatSync(copy, { throwIfNoEntry: false })) continue;
    renameFile(path, copy);
    return copy;
  }
}

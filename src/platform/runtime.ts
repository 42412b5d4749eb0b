import process from "node:process";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };

export type Env = Readonly<Record<string, string | undefined>>;

/** The environment gives a Journey's variable its value under this prefix. */
export const VARIABLE_PREFIX = "TAPHOUND_VAR_";

export function envNameOf(variable: string): string {
  return VARIABLE_PREFIX + variable;
}

/** For another program, which has no use for a Journey's secrets. Windows takes a name in any case. */
export function withoutJourneyVariables(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.toUpperCase().startsWith(VARIABLE_PREFIX)));
}

export const VERSION: string = manifest.version;

export const RUNTIME: { name: "bun" | "deno"; version: string } = process.versions.deno
  ? { name: "deno", version: process.versions.deno }
  : { name: "bun", version: process.versions.bun };

/** Whether this is the standalone binary, whose modules lie in Bun's own file system. */
export const COMPILED: boolean = /\$bunfs|(~|%7E)BUN/.test(import.meta.url);

/** The words that start this same TapHound again: the compiled binary, or the runtime and the source. */
export function selfCommand(): string[] {
  if (COMPILED) return [process.execPath];
  const main = fileURLToPath(new URL("../main.ts", import.meta.url));
  return RUNTIME.name === "deno"
    ? [process.execPath, "run", "--allow-all", main]
    : [
        process.execPath,
        "--no-env-file",
        `--config=${fileURLToPath(new URL("../../bunfig.toml", import.meta.url))}`,
        main,
      ];
}

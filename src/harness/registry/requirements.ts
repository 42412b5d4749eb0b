import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Failure } from "../../platform/failure.ts";
import { findProgram } from "../../platform/process.ts";
import { fill, programOf, resolvePath, scriptOf } from "../run/template.ts";
import type { DeclaredCapability, Workplace } from "../tool.ts";
import type { Requirement } from "./manifest-schema.ts";

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
}

/** A bare name is looked up on PATH, and a path starts at the project. */
export function locateProgram(name: string, { root, env }: Workplace): string | undefined {
  if (!/[/\\]/.test(name)) return findProgram(name, env);
  const path = resolvePath(root, name, env);
  return findProgram(basename(path), {}, [dirname(path)]);
}

function requirementsOf({ requires, backend, folders }: DeclaredCapability): Requirement[] {
  if (backend.kind === "script") return [...requires, { path: scriptOf(backend, folders) }];
  const program = backend.kind === "builtin" ? undefined : programOf(backend);
  return !program || requires.some((each) => each.program === program) ? requires : [...requires, { program }];
}

/** Only looks: nothing that a manifest names is started. */
export function checksOf(capability: DeclaredCapability, place: Workplace): Check[] {
  return requirementsOf(capability).map(({ program, path, env, fix }) => {
    const name = fill(program ?? path ?? "", capability.folders) || (env ?? "");
    const shown = path ? basename(name) : name;
    const result = (found: string | undefined, missing: string, remedy: string): Check =>
      found
        ? { name: shown, ok: true, detail: found }
        : { name: shown, ok: false, detail: missing, fix: fix ?? remedy };
    if (program) {
      const remedy = /[/\\]/.test(name)
        ? `Create ${name} and make it executable.`
        : `Install ${name} and put it on PATH.`;
      return result(locateProgram(name, place), `The program ${name} was not found.`, remedy);
    }
    if (env) return result(place.env[env] && "is set", `The variable ${env} is not set.`, `Set ${env}.`);
    const absolute = resolvePath(place.root, name, place.env);
    return result(existsSync(absolute) ? absolute : undefined, `${absolute} does not exist.`, `Create ${absolute}.`);
  });
}

export function requireMet(capability: DeclaredCapability, place: Workplace): void {
  const failed = checksOf(capability, place).find((check) => !check.ok);
  if (failed)
    throw new Failure("ENVIRONMENT_MISSING_TOOL", `${capability.id}: ${failed.detail}`, { hint: failed.fix ?? "" });
}

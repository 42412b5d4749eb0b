import { relative } from "node:path";
import type { ProjectFlags } from "../../workspace/config.ts";
import type { BuildFlags } from "./app-build.ts";
import type { RunPlan } from "./plan.ts";

/** The flags of `verify` and `suite` that bear on one run. */
export interface RunFlags extends ProjectFlags, BuildFlags {
  var?: string[];
  video?: boolean;
}

const REPEATED = ["config", "package", "activity", "backend", "apk", "install", "video"] as const;

/** The words of the command that runs this Journey again, alone, from the project's folder. */
export function rerunCommand({ project, file, flags }: RunPlan, serial: string): string[] | undefined {
  if (!flags || !file.path) return undefined;
  // A suite's variables are those of all its Journeys, and `verify` refuses the others'.
  const own = flags.var?.filter((each) => Object.hasOwn(file.journey.variables ?? {}, each.split("=")[0] ?? ""));
  const given = (name: string, value: unknown): string[] =>
    [value ?? []].flat().flatMap((each) => (each === true ? [`--${name}`] : each ? [`--${name}`, String(each)] : []));
  return [
    ...["taphound", "verify", relative(project.root, file.path), "--device", serial],
    ...REPEATED.flatMap((name) => given(name, flags[name])),
    ...given("var", own),
  ];
}

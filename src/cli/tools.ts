import type { CommandContext } from "../platform/command-context.ts";
import type { Tools } from "../platform/tools.ts";

/** The tools that a command line allows its `run` steps. The harness is loaded only when a step needs it. */
export function toolsOf(flags: { tools?: string[]; allowExternalWrite?: boolean }, context: CommandContext): Tools {
  const permissions = { externalWrite: flags.allowExternalWrite ?? false, riskApproval: false };
  const load = async (): Promise<Tools> =>
    (await import("../harness/run/step-tools.ts")).stepTools({ folders: flags.tools, permissions }, context);
  let loaded: Promise<Tools> | undefined;
  return {
    flags: [
      ...(flags.tools ?? []).map((folder) => `--tools=${folder}`),
      ...(permissions.externalWrite ? ["--allow-external-write"] : []),
    ],
    async open(capability, request) {
      loaded ??= load();
      return (await loaded).open(capability, request);
    },
  };
}

import { basename } from "node:path";
import {
  type Envelope,
  errorTypeOf,
  HarnessError,
  okEnvelope,
  type Trouble,
  withTrouble,
} from "../harness/envelope.ts";
import type { SideEffect } from "../harness/registry/manifest-schema.ts";
import { OWN_TOOL } from "../harness/registry/own-tool.ts";
import { findTool, loadRegistry, type Registry, type RegistryFlags } from "../harness/registry/registry.ts";
import { type Check, checksOf } from "../harness/registry/requirements.ts";
import type { Host, Tool } from "../harness/tool.ts";
import { exitCodeOf } from "../platform/failure.ts";
import { checkEnvironment, type Environment } from "./environment.ts";

type EnvironmentFlags = Parameters<typeof checkEnvironment>[0];

export interface ToolStatus {
  name: string;
  ok: boolean;
  side_effect: SideEffect;
  checks: Check[];
}

/** When TapHound itself is checked, its `status` and `checks` stand beside the envelope. */
export type Diagnosis = Envelope<{ statuses: ToolStatus[] }> & Partial<Environment>;

export async function doctor(
  flags: EnvironmentFlags & RegistryFlags & { tool?: string; all?: boolean },
  host: Host,
): Promise<Diagnosis> {
  const { tool = OWN_TOOL, all } = flags;
  if (all && flags.tool)
    throw new HarnessError("invalid_input", "Both a tool and --all are given.", "Give one of them.");
  if (tool !== OWN_TOOL) {
    const registry = loadRegistry(flags, host);
    const status = statusOf(findTool(registry, tool), registry, host);
    return withTrouble(envelopeOf([status]), firstTrouble(status));
  }
  const registry = all ? loadRegistry(flags, host) : undefined;
  const environment = await checkEnvironment(flags, host);
  const own = ownStatus(environment);
  // `--all` is a survey: a tool that is not set up here is one of its findings, not its failure.
  if (registry) return { ...envelopeOf([own, ...otherStatuses(registry, host)]), ...environment };
  return { ...withTrouble(envelopeOf([own]), firstTrouble(own, environment.failureCode)), ...environment };
}

function envelopeOf(statuses: ToolStatus[]): Envelope<{ statuses: ToolStatus[] }> {
  const fixes = statuses.flatMap(({ checks }) => checks.flatMap(({ ok, fix }) => (!ok && fix) || []));
  return okEnvelope(
    { statuses },
    {
      warnings: statuses.flatMap(({ name, ok }) => (ok ? [] : `${name} is not ready.`)),
      next_actions: [...new Set(fixes)],
    },
  );
}

function firstTrouble({ ok, checks }: ToolStatus, code?: Environment["failureCode"]): Trouble | undefined {
  if (ok) return undefined;
  const { detail = "", fix = "" } = checks.find((check) => !check.ok && check.fix) ?? {};
  const exitCode = code ? exitCodeOf(code) : 3;
  return { exitCode, error: { type: errorTypeOf(exitCode), message: detail, fix, code } };
}

function ownStatus({ status, checks, transcriptPath }: Environment): ToolStatus {
  return {
    name: OWN_TOOL,
    ok: status === "passed",
    side_effect: transcriptPath ? "local_files" : "none",
    checks: checks
      .filter((check) => check.status !== "notRun")
      .map(({ name, status, version, message, fix }) => ({
        name,
        ok: status === "passed",
        detail: [version, message].filter(Boolean).join(", "),
        fix,
      })),
  };
}

function otherStatuses(registry: Registry, host: Host): ToolStatus[] {
  const broken = registry.broken.map(({ file, failure }): ToolStatus => {
    const check = { name: "manifest", ok: false, detail: failure.message, fix: failure.hint };
    return { name: basename(file), ok: false, side_effect: "none", checks: [check] };
  });
  const declared = registry.tools.filter(({ name }) => name !== OWN_TOOL);
  return [...declared.map((tool) => statusOf(tool, registry, host)), ...broken];
}

function statusOf(tool: Tool, { root }: Registry, { env, signal }: Host): ToolStatus {
  const all = tool.capabilities.flatMap((each) => ("backend" in each ? checksOf(each, { root, env, signal }) : []));
  const checks = [...new Map(all.map((check) => [`${check.name} ${check.detail}`, check])).values()];
  return { name: tool.name, ok: checks.every(({ ok }) => ok), side_effect: "none", checks };
}

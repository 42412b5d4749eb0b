import { basename } from "node:path";
import { type Envelope, type FailedEnvelope, failureEnvelope, okEnvelope } from "../harness/envelope.ts";
import { OWN_TOOL } from "../harness/registry/own-tool.ts";
import { findTool, loadRegistry, type Registry, type RegistryFlags } from "../harness/registry/registry.ts";
import { type Check, checksOf } from "../harness/registry/requirements.ts";
import type { Tool } from "../harness/tool.ts";
import type { SideEffect } from "../platform/command.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure, type FailureCode } from "../platform/failure.ts";
import { checkEnvironment, type Environment } from "./environment.ts";

type EnvironmentFlags = Parameters<typeof checkEnvironment>[0];

export interface ToolStatus {
  name: string;
  ok: boolean;
  side_effect: SideEffect;
  checks: (Check & { warning?: true })[];
}

/** When TapHound itself is checked, its `status` and `checks` stand beside the envelope. */
export type Diagnosis = Envelope<{ statuses: ToolStatus[] }> & Partial<Environment>;

export async function doctor(
  flags: EnvironmentFlags & RegistryFlags & { tool?: string; all?: boolean },
  context: CommandContext,
): Promise<Diagnosis> {
  const { tool = OWN_TOOL, all } = flags;
  if (all && flags.tool)
    throw new Failure("CONFIG_INVALID", "Both a tool and --all are given.", { hint: "Give one of them." });
  if (tool !== OWN_TOOL) {
    const registry = loadRegistry(flags, context);
    const status = statusOf(findTool(registry, tool), registry, context);
    return { ...envelopeOf([status]), ...firstFailure(status) };
  }
  const registry = all ? loadRegistry(flags, context) : undefined;
  const environment = await checkEnvironment(flags, context);
  const own = ownStatus(environment);
  // Few machines have every tool set up, so `--all` lists those that are not ready and still succeeds.
  if (registry) return { ...envelopeOf([own, ...otherStatuses(registry, context)]), ...environment };
  return { ...envelopeOf([own]), ...firstFailure(own, environment.failureCode), ...environment };
}

function envelopeOf(statuses: ToolStatus[]): Envelope<{ statuses: ToolStatus[] }> {
  const checks = statuses.flatMap((status) => status.checks);
  const fixes = checks.flatMap(({ ok, warning, fix }) => ((!ok || warning) && fix) || []);
  return okEnvelope(
    { statuses },
    {
      warnings: [
        ...statuses.flatMap(({ name, ok }) => (ok ? [] : `${name} is not ready.`)),
        ...checks.flatMap(({ warning, detail }) => (warning ? detail : [])),
      ],
      next_actions: [...new Set(fixes)],
    },
  );
}

function firstFailure(
  { ok, checks }: ToolStatus,
  code: FailureCode = "ENVIRONMENT_MISSING_TOOL",
): FailedEnvelope | undefined {
  if (ok) return undefined;
  const { detail = "", fix = "" } = checks.find((check) => !check.ok && check.fix) ?? {};
  return failureEnvelope(new Failure(code, detail, { hint: fix }));
}

function ownStatus({ status, checks, transcriptPath }: Environment): ToolStatus {
  return {
    name: OWN_TOOL,
    ok: status === "passed",
    side_effect: transcriptPath ? "local_files" : "none",
    checks: checks
      .filter((check) => check.status !== "notRun")
      .map(({ name, status, warning, version, message, fix }) => ({
        name,
        ok: status === "passed",
        warning,
        detail: [version, message].filter(Boolean).join(", "),
        fix,
      })),
  };
}

function otherStatuses(registry: Registry, context: CommandContext): ToolStatus[] {
  const broken = registry.broken.map(({ file, failure }): ToolStatus => {
    const check = { name: "manifest", ok: false, detail: failure.message, fix: failure.hint };
    return { name: basename(file), ok: false, side_effect: "none", checks: [check] };
  });
  const declared = registry.tools.filter(({ name }) => name !== OWN_TOOL);
  return [...declared.map((tool) => statusOf(tool, registry, context)), ...broken];
}

function statusOf(tool: Tool, { root }: Registry, { env, signal }: CommandContext): ToolStatus {
  const all = tool.capabilities.flatMap((each) => ("backend" in each ? checksOf(each, { root, env, signal }) : []));
  const checks = [...new Map(all.map((check) => [`${check.name} ${check.detail}`, check])).values()];
  return { name: tool.name, ok: checks.every(({ ok }) => ok), side_effect: "none", checks };
}

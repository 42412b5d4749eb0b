import type { ExitCode } from "../../platform/failure.ts";
import type { Env } from "../../platform/runtime.ts";
import { resolveProject } from "../../workspace/layout.ts";
import { configuredProject } from "../configured-project.ts";
import type { ContextSelection, ModuleEntry } from "../store/schema.ts";
import { selectionOf } from "../store/selection.ts";
import { checkContext, notesOn, type Reason, type Scope, type Verdict } from "./check.ts";

export interface CheckAnswer {
  status: Verdict["status"];
  exitCode: ExitCode;
  reason?: Reason;
  notes?: string[];
  contextSelection?: ContextSelection;
  modules?: Pick<ModuleEntry, "id" | "status">[];
  scopes?: (Omit<Scope, "refused"> & { missingPaths: string[] })[];
}

/** The answer of `context validate`, which is a gate, or of `context status`, which says what changed. */
export async function answerCheck(
  command: "validate" | "status",
  flags: { project?: string; config?: string; context?: string; module?: string[] },
  { cwd, env, signal }: { cwd: string; env: Env; signal: AbortSignal },
): Promise<CheckAnswer> {
  const root = resolveProject(cwd, flags.project);
  const { status, reason, loaded } = await checkContext(root, {
    signal,
    contextPath: flags.context,
    modules: flags.module,
    app: configuredProject(root, flags, env),
    allowIncomplete: command === "status",
  });
  const exitCode = status === "invalid" ? 2 : status === "stale" && command === "validate" ? 1 : 0;
  if (!loaded) return { status, exitCode, reason };
  const { context, modules } = loaded;
  const scopes = loaded.scopes
    .filter(
      ({ inventoryChanged, changedPaths, refused }) => inventoryChanged || changedPaths.length + refused.length > 0,
    )
    .map(({ refused, ...scope }) => ({
      ...scope,
      missingPaths: refused.filter(({ refusal }) => refusal === "notFound").map(({ path }) => path),
    }));
  const notes = notesOn(loaded);
  return {
    status,
    exitCode,
    reason,
    ...(notes.length > 0 && { notes }),
    contextSelection: selectionOf(context.indexHash, modules),
    modules: modules.map(({ entry }) => ({ id: entry.id, status: entry.status })),
    ...(command === "status" && { scopes }),
  };
}

import { Failure } from "../platform/failure.ts";
import { canonicalHash } from "../platform/hash.ts";
import { type AppIdentity, checkContext } from "./check/check.ts";
import type { ContextSelection, InteractionPolicy } from "./store/schema.ts";
import { contextHashOf, selectionOf } from "./store/selection.ts";

type AppProject = AppIdentity & { root: string };

export interface SelectedContext {
  /** Absolute. */
  contextPath: string;
  contextHash: string;
  /** Whether a `contextHash` that a session stored is of this Context. */
  hasHash(stored: string): boolean;
  contextSelection: ContextSelection;
  interactionPolicy: InteractionPolicy;
  packageName: string;
  launchActivity: string;
  /** Evidence files that changed; only `allowDrift` lets there be any. */
  changedPaths: string[];
}

/** What a generation session binds. Fails unless the selected part of the Context is valid for the project. */
export async function loadSelectedContext(
  project: AppProject,
  options: { contextPath?: string; modules?: readonly string[]; allowDrift?: boolean; signal?: AbortSignal } = {},
): Promise<SelectedContext> {
  const verdict = await checkContext(project.root, { ...options, app: project, allowDrift: true });
  if (verdict.status === "invalid") {
    const { code, message, hint } = verdict.reason;
    const failureCode = code === "CONTEXT_MODULE_INCOMPLETE" ? code : "CONTEXT_INVALID";
    throw new Failure(failureCode, message, { hint, details: { reason: code } });
  }
  if (verdict.status === "stale" && !options.allowDrift) {
    throw new Failure("CONTEXT_STALE", verdict.reason.message, {
      hint: "Run `taphound context generate`, or pass `--allow-evidence-drift`.",
    });
  }
  const { context, modules, scopes } = verdict.loaded;
  const { interactionPolicy, packageName, launchActivity } = context.index;
  return {
    contextPath: context.indexPath,
    contextHash: contextHashOf(context, modules),
    hasHash: (stored) =>
      [context.indexHash, context.indexBytesHash].some(
        (indexHash) => contextHashOf({ ...context, indexHash }, modules) === stored,
      ),
    contextSelection: selectionOf(context.indexHash, modules),
    interactionPolicy,
    packageName,
    launchActivity,
    changedPaths: scopes.flatMap(({ changedPaths }) => changedPaths),
  };
}

/** The canonical hash of what `project describe` says about a configured project. */
export function projectHash({ root, packageName, launchActivity }: AppProject): string {
  return canonicalHash({ projectRoot: root, packageName, launchActivity });
}

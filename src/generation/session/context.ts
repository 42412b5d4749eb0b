import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadSelectedContext } from "../../context/index.ts";
import { DEFAULT_POLICY, type InteractionPolicy } from "../../context/store/schema.ts";
import { Failure } from "../../platform/failure.ts";
import type { Project } from "../../workspace/config.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import type { Session } from "./schema.ts";
import type { OpenSession } from "./with-session.ts";

export interface ContextFlags {
  context?: string;
  allowEvidenceDrift?: boolean;
}

interface BoundContext extends Pick<Session, "contextSelection"> {
  contextHash: string | null;
  interactionPolicy: InteractionPolicy;
}

/** A project that has a Context is bound to it even where none is needed, so no flag gets around its policy. */
export async function bindContext(
  project: Project,
  flags: ContextFlags & { module?: string[] },
  { isNeeded, signal }: { isNeeded: boolean; signal: AbortSignal },
): Promise<BoundContext> {
  const { context: contextPath, module: modules, allowEvidenceDrift: allowDrift } = flags;
  if (isNeeded || contextPath || modules?.length || existsSync(join(project.root, WORKSPACE.context))) {
    return await loadSelectedContext(project, { signal, contextPath, modules, allowDrift });
  }
  return { contextHash: null, interactionPolicy: DEFAULT_POLICY };
}

export async function requireBoundContext(open: OpenSession, flags: ContextFlags): Promise<void> {
  const { contextSelection, bindings, paths, repair } = open.session;
  if (!contextSelection || !bindings.contextHash) return;
  const { hasHash } = await loadSelectedContext(open.project(), {
    signal: open.context.signal,
    contextPath: flags.context ?? paths.context,
    modules: contextSelection.modules.map(({ id }) => id),
    allowDrift: flags.allowEvidenceDrift || !!repair,
  });
  if (hasHash(bindings.contextHash)) return;
  throw new Failure("CONTEXT_STALE", "The Project Context is not the one that the session bound.", {
    hint: "Restore the Context's files, or start a new session.",
  });
}

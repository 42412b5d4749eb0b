import { loadSelectedContext, projectHash } from "../../context/index.ts";
import { type Device, openDevice } from "../../device/open.ts";
import type { ResolutionManifest } from "../../journey/flows/compose.ts";
import type { Settings } from "../../journey/flows/settings.ts";
import { type Journey, VariablesSchema } from "../../journey/schema.ts";
import { parseAssignments } from "../../journey/variables.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { validate } from "../../platform/validate.ts";
import type { RunPlan } from "../../replay/index.ts";
import { runJourney } from "../../replay/index.ts";
import { saveRun } from "../../report/run-folder.ts";
import { loadProject, type ProjectFlags } from "../../workspace/config.ts";
import { resolveFlow } from "../../workspace/flows/files.ts";
import { ensureBuildFolder, refuseOldLayout } from "../../workspace/layout.ts";
import { failureOfReplay, launchFresh, planReplay } from "../finalize/replay.ts";
import { bindExternalFlow } from "../proposal/bridges.ts";
import { refuseForbidden } from "../risk/risk.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { type BaseFlow, type Session, UNVERIFIED } from "../session/schema.ts";
import { createSession, HeldSession } from "../session/store.ts";
import { tidyDevice } from "../session/with-session.ts";
import { type View, viewAfterReplay } from "./observe.ts";

export interface SettingsFlags {
  clearState?: boolean;
  var?: string[];
  secret?: string[];
}

export interface StartFlags extends Pick<ProjectFlags, "project" | "config" | "backend">, SettingsFlags {
  outline?: boolean;
  context?: string;
  module?: string[];
  device?: string;
  baseFlow?: string;
  externalFlow?: string[];
  allowEvidenceDrift?: boolean;
}

export interface Started
  extends Pick<Session, "revision" | "bindings" | "contextSelection" | "variables" | "target" | "baseFlow">,
    Partial<View> {
  status: "started";
  exitCode: 0;
  generationId: string;
  externalFlows?: Session["externalFlows"];
  evidenceDriftAllowed?: true;
}

export async function start(flags: StartFlags, host: CommandContext): Promise<Started> {
  const project = loadProject(flags, host);
  const { root, config, packageName } = project;
  refuseOldLayout(root);
  const { contextHash, contextSelection, interactionPolicy } = await loadSelectedContext(project, {
    signal: host.signal,
    contextPath: flags.context,
    modules: flags.module,
    allowDrift: flags.allowEvidenceDrift,
  });
  const flow = flags.baseFlow === undefined ? undefined : loadBaseFlow(root, flags.baseFlow);
  const externalFlows = [...new Set(flags.externalFlow)].map((name) => bindExternalFlow(root, name));
  const settings = settingsOf(flags, flow?.journey);
  if (settings.launch?.clearState) refuseForbidden("clearState", interactionPolicy);
  const variables = new JourneyVariables(settings.variables, host.env);
  ensureBuildFolder(root);
  const plan = flow && planReplay(project, { ...flow.journey, ...settings }, variables);

  await using device = await openDevice({
    ...host,
    root: project.root,
    serial: flags.device,
    backend: project.backend,
    needsDump: plan?.needsDump,
    config,
    label: "taphound generation start",
    keepWarm: true,
  });
  const begin = async (): Promise<BaseFlow | undefined> => {
    if (flow && plan) return replayBaseFlow(device, plan, flow.manifest, host);
    await launchFresh(device, { project, launch: settings.launch, variables }, host);
    return undefined;
  };
  const baseFlow = await begin().catch(async (error) => {
    // No session will come to use the warm helper.
    await tidyDevice(device).catch(() => {});
    throw error;
  });

  const candidateSteps = flow?.journey.steps ?? [];
  const session: Session = {
    version: 1,
    id: crypto.randomUUID(),
    revision: 0,
    state: "active",
    bindings: {
      projectHash: projectHash(project),
      configHash: canonicalHash(config),
      contextHash,
      snapshotHash: null,
      uiBackend: (await device.ui).descriptor,
    },
    target: {
      packageName,
      deviceSerial: device.serial,
      resetStrategy: settings.launch?.clearState ? "clearState" : "processOnly",
      interactionPolicy,
    },
    contextSelection,
    variables: { runId: crypto.randomUUID(), timestamp: new Date().toISOString(), randomHex: randomHex() },
    paths: { config: flags.config, context: flags.context },
    settings,
    stepSecrets: [],
    baseFlow,
    externalFlows,
    candidateSteps,
    candidateSources: candidateSteps.map(() => "flow"),
    confirmedSteps: [],
    inFlight: null,
    pendingConfirmation: null,
    ...UNVERIFIED,
  };
  createSession(root, session);
  using held = await HeldSession.take(root, session.id, host, "start");
  const view = flags.outline ? await viewAfterReplay({ held, device, project, variables }, flags, host) : {};
  return {
    status: "started",
    exitCode: 0,
    generationId: session.id,
    revision: held.session.revision,
    bindings: held.session.bindings,
    contextSelection,
    variables: session.variables,
    target: session.target,
    baseFlow,
    externalFlows: externalFlows.length > 0 ? externalFlows : undefined,
    evidenceDriftAllowed: flags.allowEvidenceDrift || undefined,
    ...view,
  };
}

async function replayBaseFlow(
  device: Device,
  plan: RunPlan,
  manifest: ResolutionManifest,
  host: CommandContext,
): Promise<BaseFlow> {
  const { name, sha256, stepCount } = manifest.journey;
  const record = await runJourney(device, plan, { ...host, attended: !!host.ask, continued: true });
  const failure = failureOfReplay(plan, record, {
    code: "FLOW_REPLAY_FAILED",
    subject: `The Base Flow ${name}`,
    hint: () => "Repair or re-record the Flow. Start without `--base-flow` only if the user chooses to.",
    details: { flowName: name },
  });
  if (failure) throw failure;
  const { report } = saveRun(plan.project.reportsDir, record);
  return {
    name,
    resolutionSha256: manifest.resolutionSha256,
    journeySha256: sha256,
    verificationReportSha256: canonicalHash(report),
    verificationRunId: report.runId,
    stepCount,
  };
}

function loadBaseFlow(root: string, name: string): ReturnType<typeof resolveFlow> {
  try {
    return resolveFlow(root, name);
  } catch (error) {
    if (!(error instanceof Failure) || error.exitCode !== 2) throw error;
    throw new Failure("FLOW_INVALID", error.message, { hint: error.hint, details: { cause: error.code } });
  }
}

/** The `launch`, `variables` and `tags` of a new Journey: its Base Flow's, and over them the flags'. */
export function settingsOf(flags: SettingsFlags, base?: Journey): Settings {
  const variables = { ...base?.variables };
  for (const name of flags.secret ?? []) variables[name] = { ...variables[name], secret: true };
  const named = Object.fromEntries((flags.var ?? []).map((flag) => [flag.split("=", 1)[0], {}]));
  for (const [name, value] of parseAssignments(flags.var ?? [], [named])) {
    if (variables[name]?.secret) {
      throw new Failure("CONFIG_INVALID", `${name} is secret, and other processes can read a command line.`, {
        hint: `Set TAPHOUND_VAR_${name} instead of --var.`,
      });
    }
    variables[name] = { default: value };
  }
  validate(VariablesSchema, variables, "--var and --secret");
  const launch = flags.clearState ? { ...base?.launch, clearState: true } : base?.launch;
  return {
    ...(base?.tags && { tags: base.tags }),
    ...(launch && { launch }),
    ...(Object.keys(variables).length > 0 && { variables }),
  };
}

function randomHex(): string {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

import { type Device, openDevice } from "../../device/open.ts";
import { isShared } from "../../journey/device-schema.ts";
import type { Resolution } from "../../journey/flows/compose.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { checkPlanTools } from "../../replay/index.ts";
import { saveRun } from "../../report/run-folder.ts";
import { loadProject, type ProjectFlags } from "../../workspace/config.ts";
import { resolveFlow } from "../../workspace/flows/files.ts";
import { copyOf } from "../../workspace/flows/generated.ts";
import { ensureBuildFolder, refuseOldLayout } from "../../workspace/layout.ts";
import { attach } from "../engine/attach.ts";
import { launchOnly, planReplay, type ReplayPlan, replay } from "../engine/replay.ts";
import { bindExternalFlow } from "../proposal/bridges.ts";
import { type View, viewAfterReplay } from "../proposal/view.ts";
import { unlessEmpty } from "../proposal/warnings.ts";
import { beginRepair } from "../repair/begin.ts";
import { type Played, play, playedLines } from "../repair/play.ts";
import { refuseForbidden } from "../risk/risk.ts";
import { LiveRunStore, newLiveRun } from "../secrets/live-run.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { bindContext } from "../session/context.ts";
import { AFTER_LAUNCH, deviceStateAfter } from "../session/device-state.ts";
import { projectBindingsOf } from "../session/project.ts";
import type { Session } from "../session/schema.ts";
import { type SettingsFlags, setBy, settingsOf } from "../session/settings.ts";
import { createSession } from "../session/store.ts";
import { started } from "../session/transitions.ts";
import { withSession } from "../session/with-session.ts";
import { revisionLine, textOf } from "./text.ts";

export interface StartFlags extends Omit<ProjectFlags, "reports">, SettingsFlags {
  outline?: boolean;
  context?: string;
  module?: string[];
  device?: string;
  from?: string;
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

type Launched = Pick<Session, "baseFlow" | "candidateSteps" | "deviceState">;

export async function start(flags: StartFlags, context: CommandContext): Promise<Started | Played> {
  if (flags.from !== undefined && flags.baseFlow !== undefined) {
    throw new Failure("CONFIG_INVALID", "--from excludes --base-flow: a repair begins as its Journey does.");
  }
  const project = loadProject(flags, context);
  const { root, config, packageName } = project;
  refuseOldLayout(root);
  // It is a change to the source that calls for a repair.
  const allowEvidenceDrift = flags.allowEvidenceDrift || flags.from !== undefined;
  const { contextHash, contextSelection, interactionPolicy } = await bindContext(
    project,
    { ...flags, allowEvidenceDrift },
    {
      isNeeded: flags.package === undefined && flags.from === undefined,
      signal: context.signal,
    },
  );
  const flow = flags.baseFlow === undefined ? undefined : loadBaseFlow(root, flags.baseFlow);
  const externalFlows = [...new Set(flags.externalFlow)].map((name) => bindExternalFlow(root, name));
  const { journey = flow?.journey, ...repairing } = flags.from === undefined ? {} : beginRepair(root, flags.from);
  const settings = settingsOf(flags, context.env, journey);
  const { launch } = settings;
  if (launch?.clearState || !(launch?.files ?? []).every(isShared)) refuseForbidden("clearState", interactionPolicy);
  const variables = new JourneyVariables(settings.variables, context.env, undefined, newLiveRun(setBy(journey)));
  ensureBuildFolder(root);
  const plan = journey && planReplay(project, { ...journey, ...settings }, variables);
  if (plan) await checkPlanTools(plan, context.tools);

  await using device = await openDevice({
    ...context,
    root,
    serial: flags.device,
    backend: project.backend,
    needsDump: plan?.needsDump,
    config,
    label: "taphound generation start",
    keepWarm: true,
  });
  let launched: Launched = { candidateSteps: [], deviceState: AFTER_LAUNCH };
  try {
    if (flow && plan) launched = await replayBaseFlow(device, { ...flow, plan }, context);
    else await launchOnly(device, { project, launch, variables, context }, settings);
  } catch (error) {
    // There will be no session, so nothing may be kept on the device for one.
    await device.reset();
    throw error;
  }

  const id = crypto.randomUUID();
  const resetStrategy = launch?.clearState ? "clearState" : "processOnly";
  await new LiveRunStore(root, id, context.env).save(variables.live);
  createSession(
    root,
    started({
      id,
      bindings: { ...projectBindingsOf(project), contextHash, uiBackend: (await device.ui).descriptor },
      target: { packageName, deviceSerial: device.serial, resetStrategy, interactionPolicy },
      contextSelection,
      variables: variables.values.fresh,
      paths: { config: flags.config, context: flags.context, package: flags.package, activity: flags.activity },
      settings,
      externalFlows,
      ...repairing,
      ...launched,
    }),
  );
  return await withSession(
    { project: root, session: id },
    context,
    { command: "start", accepts: ["idle"] },
    async (open): Promise<Started | Played> => {
      if (open.session.repair) {
        const loaded = open.loadVariables();
        await using app = attach(open, device, loaded);
        return await play({ open, app, variables: loaded }, open.session.repair, flags);
      }
      const view = flags.outline ? await viewAfterReplay(open, { device, variables }, flags) : {};
      const { session } = open;
      return {
        status: "started",
        exitCode: 0,
        generationId: id,
        revision: session.revision,
        bindings: session.bindings,
        contextSelection,
        variables: session.variables,
        target: session.target,
        baseFlow: session.baseFlow,
        externalFlows: unlessEmpty(externalFlows),
        evidenceDriftAllowed: flags.allowEvidenceDrift || undefined,
        ...view,
      };
    },
  );
}

function loadBaseFlow(root: string, name: string): ReturnType<typeof resolveFlow> {
  try {
    return resolveFlow(root, name);
  } catch (error) {
    if (!(error instanceof Failure) || error.exitCode !== 2) throw error;
    throw new Failure("FLOW_INVALID", error.message, { hint: error.hint, details: { cause: error.code } });
  }
}

async function replayBaseFlow(
  device: Device,
  { plan, ...flow }: Resolution & { plan: ReplayPlan },
  context: CommandContext,
): Promise<Launched> {
  const { name } = flow.journey;
  const { steps } = plan.file.journey;
  const record = await replay(
    device,
    plan,
    { ...context, attended: !!context.ask, continued: true },
    {
      code: "FLOW_REPLAY_FAILED",
      subject: `The Base Flow ${name}`,
      hint: () => "Repair or re-record the Flow. Start without `--base-flow` only if the user chooses to.",
      details: { flowName: name },
    },
  );
  const { report } = saveRun(plan.project.reportsDir, record);
  return {
    baseFlow: { ...copyOf(flow), verificationReportSha256: canonicalHash(report), verificationRunId: report.runId },
    candidateSteps: steps,
    deviceState: deviceStateAfter(AFTER_LAUNCH, steps, report.steps),
  };
}

export function render(answer: Started | Played): string {
  if (answer.status !== "started") return textOf([`Session ${answer.generationId}`, ...playedLines(answer)], answer);
  return textOf([`Session ${answer.generationId} on ${answer.target.deviceSerial}`, revisionLine(answer)], answer);
}

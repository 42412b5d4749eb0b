import { type FailureData, toFailure } from "../../platform/failure.ts";
import {
  type ExternalFlowPlace,
  externalFlowNames,
  externalFlowPlace,
  flowLoader,
  flowNames,
  flowPath,
  loadExternalFlow,
  resolveFlow,
} from "./files.ts";

type Checked<Facts> = ({ status: "valid" } & Facts) | { status: "invalid"; failure: FailureData };

export type FlowEntry = { name: string; path: string } & Checked<{
  entryActivity?: string;
  exitActivity?: string;
  stepCount: number;
  resolutionSha256: string;
}>;

export type ExternalFlowEntry = { name: string } & Partial<ExternalFlowPlace> &
  Checked<{ escapedPackageName: string; stepCount: number }>;

export function listFlows(root: string): FlowEntry[] {
  const load = flowLoader(root);
  return flowNames(root).map((name) => {
    const place = { name, path: flowPath(name) };
    try {
      const { journey, manifest } = resolveFlow(root, name, load);
      return {
        ...place,
        status: "valid",
        entryActivity: journey.steps[0]?.activity?.before,
        exitActivity: journey.steps.at(-1)?.activity?.after,
        stepCount: journey.steps.length,
        resolutionSha256: manifest.resolutionSha256,
      };
    } catch (error) {
      return { ...place, status: "invalid", failure: toFailure(error).toJSON() };
    }
  });
}

export function listExternalFlows(root: string): ExternalFlowEntry[] {
  return externalFlowNames(root).map((name) => {
    const place = { name, ...externalFlowPlace(root, name) };
    try {
      const { escapedPackageName, steps } = loadExternalFlow(root, name).flow;
      return { ...place, status: "valid", escapedPackageName, stepCount: steps.length };
    } catch (error) {
      return { ...place, status: "invalid", failure: { ...toFailure(error).toJSON(), code: "EXTERNAL_FLOW_INVALID" } };
    }
  });
}

import { withExternalFlow } from "../../journey/flows/bind-external.ts";
import type { BridgeStep } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { loadExternalFlow } from "../../workspace/flows/files.ts";
import type { BoundFlow } from "../session/schema.ts";

const DOCUMENT_PICKERS = ["android.documentsui", "google.android.documentsui"];

/** The packages that each scenario may open, less their `com.`. */
const PACKAGES = {
  photoCapture: [
    ...["android.camera", "android.camera2", "google.android.GoogleCamera", "sec.android.app.camera"],
    ...["huawei.camera", "miui.camera", "oppo.camera", "vivo.camera", "oneplus.camera"],
  ],
  pickImage: [
    ...["android.gallery", "android.gallery3d", "google.android.apps.photos", "google.android.apps.photos.go"],
    ...["sec.android.gallery3d", "miui.gallery", "oppo.gallery", "vivo.gallery"],
    ...["google.android.providers.media.module", "android.providers.media.module", ...DOCUMENT_PICKERS],
  ],
  pickFile: [
    ...["android.fileexplorer", "mi.android.globalFileexplorer", "sec.android.app.myfiles"],
    ...["coloros.filemanager", "vivo.filemanager", ...DOCUMENT_PICKERS],
  ],
};

export function checkScenario({ scenario }: BridgeStep, packageName: string): void {
  if (scenario === "custom" || PACKAGES[scenario].some((name) => `com.${name}` === packageName)) return;
  throw new Failure("SCENARIO_PACKAGE_MISMATCH", `${packageName} is no app that the scenario ${scenario} knows.`);
}

export function bindExternalFlow(root: string, name: string): BoundFlow {
  const { flow, sha256 } = loadExternalFlow(root, name);
  return { name, flowSha256: sha256, escapedPackageName: flow.escapedPackageName, stepCount: flow.steps.length };
}

/** The bridge as a Journey holds it: with its External Flow's steps written into it, or else for a person to work. */
export function withBoundFlow(root: string, bridge: BridgeStep, bound: readonly BoundFlow[]): BridgeStep {
  const name = bridge.flow;
  if (name === undefined) return { ...bridge, replayMode: "manual" };
  const binding = bound.find((flow) => flow.name === name);
  if (!binding) {
    throw new Failure("EXTERNAL_FLOW_NOT_FOUND", `The External Flow ${name} is not bound to the session.`, {
      hint: `Start a session with \`--external-flow ${name}\`.`,
    });
  }
  const { flow, hasHash, path } = loadBound(root, name);
  if (!hasHash(binding.flowSha256)) throw new Failure("EXTERNAL_FLOW_STALE", `${path} has changed since it was bound.`);
  checkScenario(bridge, flow.escapedPackageName);
  return { ...withExternalFlow(bridge, flow), replayMode: "auto" };
}

function loadBound(root: string, name: string): ReturnType<typeof loadExternalFlow> {
  try {
    return loadExternalFlow(root, name);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      "EXTERNAL_FLOW_STALE",
      `The External Flow ${name} has changed since it was bound: ${error.message}`,
    );
  }
}

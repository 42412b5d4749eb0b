import type { Command } from "../platform/command.ts";
import baselineApprove from "./baseline/baseline-approve.ts";
import briefValidate from "./brief/brief-validate.ts";
import clean from "./clean/clean.ts";
import contextFind from "./context/context-find.ts";
import contextGenerate from "./context/context-generate.ts";
import contextList from "./context/context-list.ts";
import contextRefresh from "./context/context-refresh.ts";
import contextRehash from "./context/context-rehash.ts";
import contextStatus from "./context/context-status.ts";
import contextValidate from "./context/context-validate.ts";
import demo from "./demo/demo.ts";
import doSteps from "./do.ts";
import doctor from "./doctor.ts";
import generationArchive from "./generation/generation-archive.ts";
import generationBridge from "./generation/generation-bridge.ts";
import generationConfirm from "./generation/generation-confirm.ts";
import generationContinue from "./generation/generation-continue.ts";
import generationFinalize from "./generation/generation-finalize.ts";
import generationList from "./generation/generation-list.ts";
import generationManual from "./generation/generation-manual.ts";
import generationObserve from "./generation/generation-observe.ts";
import generationRecover from "./generation/generation-recover.ts";
import generationStart from "./generation/generation-start.ts";
import generationStatus from "./generation/generation-status.ts";
import generationStep from "./generation/generation-step.ts";
import generationUndo from "./generation/generation-undo.ts";
import record from "./generation/record.ts";
import init from "./init.ts";
import inspect from "./inspect.ts";
import journeyAudit from "./journey/journey-audit.ts";
import journeyImport from "./journey/journey-import.ts";
import journeyLint from "./journey/journey-lint.ts";
import journeyListFlows from "./journey/journey-list-flows.ts";
import journeyResolve from "./journey/journey-resolve.ts";
import observe from "./observe.ts";
import projectDescribe from "./project/project-describe.ts";
import registryList from "./registry/registry-list.ts";
import reportMerge from "./report/report-merge.ts";
import run from "./run.ts";
import runBackend from "./run-backend.ts";
import schema from "./schema/schema.ts";
import skillExport from "./skill/skill-export.ts";
import suite from "./suite.ts";
import verify from "./verify.ts";
import virtualDevice from "./virtual-device.ts";

// The original TapHound's code for a bad flag of a generation command.
const generation = [
  generationStart,
  generationObserve,
  generationStep,
  generationContinue,
  generationConfirm,
  generationBridge,
  generationManual,
  generationUndo,
  generationRecover,
  generationFinalize,
  generationStatus,
  generationList,
  generationArchive,
].map((command: Command): Command => ({ ...command, badValueCode: "CONTEXT_INVALID" }));

/** Every command, under its heading in the help, in the order in which a new user needs them. */
export const TOPICS = {
  "GET STARTED": [demo, doctor, virtualDevice],
  "WRITE JOURNEYS": [
    observe,
    doSteps,
    record,
    journeyLint,
    journeyAudit,
    journeyImport,
    journeyListFlows,
    journeyResolve,
    schema,
  ],
  "RUN THEM": [verify, suite, reportMerge, baselineApprove, inspect, clean],
  "CODING AGENTS": [init, briefValidate, ...generation],
  "MAP THE APP": [
    projectDescribe,
    contextGenerate,
    contextFind,
    contextList,
    contextValidate,
    contextStatus,
    contextRefresh,
    contextRehash,
  ],
  "OTHER TOOLS": [registryList, run, runBackend, skillExport],
} satisfies Record<string, Command[]>;

/** The registry, MCP, exported skills and the reference are all made from this list. */
export const catalogue: readonly Command[] = Object.values(TOPICS).flat();

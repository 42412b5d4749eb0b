import { now } from "../../platform/time.ts";
import { readyScreen } from "../step/await-ready.ts";
import { runTool } from "../values/run-tool.ts";
import type { Runner } from "./runner.ts";

export const runStep: Runner<"run"> = async (run) => {
  const { app, step, report } = run;
  const { project, tools, signal } = app.options;
  const seen = step.expect || step.activity?.before ? await readyScreen(run) : undefined;
  await run.approval(seen?.latest);
  // A crash of the app does not end the tool: what it was making would be left half made.
  const start = () => runTool(step, { root: project.root, tools, values: app.values, signal });
  // The screen before the tool is what an expectation must turn true from.
  if (seen && step.expect) await run.begin(seen);
  report.acted = true;
  const { changesNothing } = await start().finally(() => app.watch.acted());
  if (step.expect) {
    run.changeLastAction({ sentAt: now() });
    return undefined;
  }
  // The app may rightly react to what the tool did, so what earlier steps saw need no longer hold.
  if (!changesNothing) {
    run.handOn({ met: [], activity: undefined });
    run.changeLastAction({ proven: false, sentAt: now() });
  }
  return { carriesOn: true, needsNoScreen: true };
};

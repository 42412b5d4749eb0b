import { withChosenBackend } from "../device/backends/choose.ts";
import { type BackendChoice, FALLBACK_BACKEND } from "../device/backends/index.ts";
import { type Device, openDevice } from "../device/open.ts";
import { captureScreen } from "../device/screenshot.ts";
import { KEY_CODES } from "../journey/actions/press-key.ts";
import type { Step } from "../journey/step-schema.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure } from "../platform/failure.ts";
import { saveTemporaryFile } from "../platform/temporary.ts";
import { now, seconds } from "../platform/time.ts";
import {
  AppSession,
  executeStep,
  firstHandover,
  launchApp,
  looksSame,
  NotYet,
  settle,
  waitFor,
} from "../replay/index.ts";
import { describeLocator, locate } from "../screen/locate.ts";
import { clickableOf } from "../screen/node.ts";
import type { Screen } from "../screen/screen.ts";
import { uniqueLocator } from "../screen/suggest.ts";
import type { UiNode } from "../screen/tree.ts";
import { type Config, defaultConfig } from "../workspace/config.ts";
import { type Finding, SETTINGS_APP } from "./environment.ts";

/** Opens a page of the Settings app and comes back, on each backend that may be used here. Gives the transcript's path. */
export async function selfTest(
  checked: Device,
  { root, backend, config }: { root: string; backend: BackendChoice; config: Config | undefined },
  context: CommandContext,
  check: (name: string, look: () => Promise<Finding>) => Promise<boolean>,
): Promise<string> {
  const usable = await Promise.all(
    (["auto", backend] as const).map((choice) => withChosenBackend({ choice }, async (id) => id)),
  );
  const transcript: string[] = [];
  for (const id of new Set([FALLBACK_BACKEND, ...usable])) {
    transcript.push(`# ${id}`);
    context.progress(`Driving Settings with ${id}`);
    await check(`self-test ${id}`, async () => {
      await using device = await openDevice({
        ...context,
        root,
        serial: checked.serial,
        backend: id,
        config,
        label: "taphound doctor --self-test",
        keepSettings: true,
        transcript,
      });
      return { message: await driveSettings(device, context) };
    });
  }
  return saveTemporaryFile("self-test.txt", `${transcript.join("\n")}\n`);
}

async function driveSettings(device: Device, { signal, progress, cwd }: CommandContext): Promise<string> {
  const begun = now();
  const project = {
    root: cwd,
    packageName: SETTINGS_APP,
    launchActivity: undefined,
    config: defaultConfig(SETTINGS_APP),
  };
  await using app = new AppSession(device, { project, signal, progress });
  const perform = async (step: Step): Promise<void> => {
    const { failure } = await executeStep(app, step, firstHandover(), { index: 0 });
    if (failure) throw selfTestFailure(failure);
  };
  await launchApp(app);
  await waitFor(
    app.watch,
    app.timeoutMs,
    ({ latest }) =>
      harmlessRow(latest.screen) ?? new NotYet("UI_SNAPSHOT_FAILED", "a row of Settings", "there is none"),
  );
  const home = (await settle(app.watch)).sample;
  const row = harmlessRow(home.screen);
  if (!row) throw new Failure("UI_SNAPSHOT_FAILED", "Settings shows no row to open.");
  const locator = uniqueLocator(home.screen, row);
  await perform({ action: "click", locator });
  await waitFor(app.watch, app.timeoutMs, ({ latest: sample }) =>
    looksSame(home, sample) ? new NotYet("INPUT_UNAVAILABLE", "the tap to open a page", "nothing changed") : sample,
  );
  await settle(app.watch);
  await app.send((input) => input.key(KEY_CODES.back));
  // On a wide screen the page opens beside the list, so Back leaves Settings.
  const ending = await waitFor(app.watch, app.timeoutMs, ({ latest }) => {
    if (latest.foreground.packageName !== SETTINGS_APP) return "left Settings";
    const isHome = locate(latest.screen, locator).status === "found";
    return isHome ? "came back" : new NotYet("INPUT_UNAVAILABLE", "Back to close the page", "it is still open");
  });
  const [, logIsWhole] = await Promise.all([captureScreen(device), app.log.isWhole()]);
  const log = logIsWhole ? "read the log" : "found no log";
  return `opened ${describeLocator(locator)}, ${ending}, took a screenshot and ${log} in ${seconds(now() - begun)}`;
}

/** We take the Settings app to be free of bugs, so a failure here is the device's or TapHound's, and never exit 1. */
function selfTestFailure({ code, message }: Failure): Failure {
  return new Failure("UI_BACKEND_UNAVAILABLE", `${code}: ${message}`, {
    hint: "Send us this answer and the file at transcriptPath.",
  });
}

/** A row that opens a page, and switches nothing. Not the first if that can be helped: on a wide screen its page is already open. */
function harmlessRow({ nodes }: Screen): UiNode | undefined {
  const switchesSomething = (node: UiNode): boolean =>
    node.checked !== undefined || node.children.some(switchesSomething);
  const rows = nodes.filter((node) => {
    const row = node.text && !node.editable && clickableOf(node);
    return row && !switchesSomething(row);
  });
  return (
    rows.find(({ text }) => /^(display|battery|apps)/i.test(text ?? "")) ??
    rows.slice(1).find(({ resourceId }) => resourceId === "android:id/title") ??
    rows[0]
  );
}

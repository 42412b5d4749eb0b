import { join } from "node:path";
import { listAssets, readAsset } from "../../platform/assets.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { writeFileAtomic } from "../../platform/files.ts";
import { temporaryPath } from "../../platform/temporary.ts";
import { verify } from "../../replay/run/verify.ts";
import { HTML_FILE } from "../../report/html.ts";
import type { Device } from "../../virtual/device.ts";
import { startVirtualDevice } from "../../virtual/index.ts";

const EXAMPLE = "examples/shop";

/** The user's own device, backend and CI job have no part in the demo. */
const FOREIGN_VARIABLE = /^(TAPHOUND_|ANDROID_SERIAL$|GITHUB_)/;

function copyExample(): string {
  const project = temporaryPath("demo");
  for (const path of listAssets(EXAMPLE)) writeFileAtomic(join(project, path.slice(EXAMPLE.length)), readAsset(path));
  return project;
}

export async function runDemo(context: CommandContext) {
  const { progress, signal } = context;
  const project = copyExample();
  await using virtual = await startVirtualDevice({ profile: "emulator" });
  const device = virtual.devices[0] as Device;
  const inherited = Object.entries(context.env).filter(([name]) => !FOREIGN_VARIABLE.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...virtual.env,
    TAPHOUND_HOME: join(project, ".taphound/build/home"),
  };

  const run = async (name: string) => {
    const flags = { project, journey: `.taphound/journeys/${name}.json` };
    const { status, report, reportPath, summaryPath } = await verify(flags, { ...context, env });
    signal.throwIfAborted();
    const { journey, primaryFailure: failure, artifacts } = report;
    const htmlPath = join(artifacts.directory, HTML_FILE);
    return { journey: journey.name, status, failure, reportPath, summaryPath, htmlPath };
  };

  progress("Verifying the shop app on a simulated device.");
  const healthy = await run("search");
  progress("Now with a planted bug: the shop counts one item too many.");
  device.bugs.add("wrong-text");
  const broken = await run("add-to-cart");
  const caught = broken.failure?.code === "EXPECT_ELEMENT_FAILED" && device.events("bug").length > 0;
  const outcome =
    healthy.status === "passed" && caught
      ? ({ status: "passed", exitCode: 0 } as const)
      : ({ status: "error", exitCode: 4 } as const);
  return { ...outcome, project, runs: [healthy, broken] };
}

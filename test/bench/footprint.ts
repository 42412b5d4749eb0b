// What each tool costs by being there: its start-up, and its peak memory over a Journey.
import { startPeer } from "./agent-device.ts";
import { interleave, medians, peakMegabytes, requireMemoryTools, timed, weighed } from "./measure.ts";
import { megabytes, milliseconds, printTable, target } from "./output.ts";
import { heat } from "./race.ts";
import { TOUR } from "./race-journeys.ts";
import { startOurs } from "./taphound.ts";

const STARTS_PER_RUN = 10;

export async function footprint({ binary, runs }) {
  requireMemoryTools();
  const peak = { ours: 0, cli: 0 };
  const weighing = (name) => async (command, options) => {
    const result = await weighed(command, options);
    peak[name] = Math.max(peak[name], result.megabytes);
    return result;
  };
  await using ours = await startOurs(binary, { profile: "emulator" }, { measure: weighing("ours") });
  await using peer = await startPeer({ profile: "emulator" }, { measure: weighing("cli") });
  await heat(ours, TOUR);
  await heat(peer, TOUR);
  const daemon = peakMegabytes(peer.daemonPid());

  const starting =
    ({ command, options }, words) =>
    () =>
      timed([...command, ...words], options);
  const starts = [
    starting(ours, ["--version"]),
    starting(peer, ["--version"]),
    starting(ours, ["project", "describe"]),
    starting(peer, ["session", "list"]),
  ];
  const [ourVersion, peerVersion, ourStart, peerStart] = (await interleave(runs * STARTS_PER_RUN, starts)).map(medians);
  const both = ({ ms, cpuMs }) => `${milliseconds(ms)} (CPU ${milliseconds(cpuMs)})`;
  printTable(`Start-up (median of ${runs * STARTS_PER_RUN}) and memory`, [
    { Measure: "`--version`", TapHound: both(ourVersion), "agent-device": both(peerVersion) },
    {
      Measure: "A command without a device: `project describe`; `session list` with its daemon running",
      TapHound: both(ourStart),
      "agent-device": both(peerStart),
    },
    {
      Measure: "Peak memory over the tour, without adb's processes",
      TapHound: megabytes(peak.ours),
      "agent-device": `${megabytes(peak.cli + daemon)} (CLI ${megabytes(peak.cli)}, daemon ${megabytes(daemon)})`,
    },
  ]);
  return [
    target("Start-up of `--version` / agent-device's", ourVersion.ms / peerVersion.ms, 1 / 5),
    target("Start-up of a command / agent-device's", ourStart.ms / peerStart.ms, 1 / 5),
    target("Peak memory / agent-device's CLI and daemon", peak.ours / (peak.cli + daemon), 0.4),
  ];
}

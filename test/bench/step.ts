// One step of an agent's loop: act, wait for the next screen, and read it.
import { SLIDE_MS } from "../../src/virtual/ui/display.ts";
import { id } from "../support/journeys.ts";
import { OPEN, selectorOf, startPeer } from "./agent-device.ts";
import { interleave, medians } from "./measure.ts";
import { milliseconds, printTable, range, target } from "./output.ts";
import { copyShop, envelopeOf, startOurs } from "./taphound.ts";

const STEPS_PER_RUN = 3;
/** An agent thinks between its steps, so each begins on a screen at rest. */
const THINK_MS = 600;
const [BUTTON, TITLE, HOME] = [id("open_cart"), id("cart_title"), id("home_title")];

/** Times `step`, checks that it tapped once and was shown the new screen, and goes back. */
const measuring =
  ({ virtual: { device } }, step, goBack) =>
  async () => {
    await Bun.sleep(THINK_MS);
    const [first, start] = [device.trace.length, performance.now()];
    const shown = await step();
    const ms = performance.now() - start;
    const taps = device.trace.slice(first).filter(({ kind }) => kind === "tap");
    if (taps.map((tap) => tap.id).join() !== BUTTON.resourceId) throw new Error(`Wrong taps: ${JSON.stringify(taps)}`);
    if (!shown.includes("Place order")) throw new Error(`The step's output lacks the cart's screen: ${shown}`);
    await goBack();
    return { ms };
  };

async function ourSteps(ours) {
  copyShop(ours.project);
  let seen = JSON.parse((await ours.run("generation", "start", "--outline")).stdout);
  const session = seen.generationId;
  const propose = async (step, locator) => {
    const input = envelopeOf({ ...step, expect: { type: "element", locator } }, seen);
    const { stdout } = await ours.run("generation", "step", "--session", session, "--input", input, "--outline");
    seen = JSON.parse(stdout);
    return stdout;
  };
  return measuring(
    ours,
    () => propose({ action: "click", locator: BUTTON }, TITLE),
    () => propose({ action: "back" }, HOME),
  );
}

async function ourTries(ours) {
  await ours.run("do", "--launch");
  const tryStep = async (step, locator) =>
    (await ours.run("do", JSON.stringify({ ...step, expect: { type: "element", locator } }))).stdout;
  return measuring(
    ours,
    () => tryStep({ action: "click", locator: BUTTON }, TITLE),
    () => tryStep({ action: "back" }, HOME),
  );
}

async function peerSteps(peer) {
  const [button, title, home] = [BUTTON, TITLE, HOME].map(selectorOf);
  const goBack = async () => {
    await peer.run("back");
    await peer.run("wait", home);
  };
  await peer.run(...OPEN);
  await peer.run("wait", home);
  const batched = () =>
    peer.batch([
      ["press", { target: { kind: "selector", selector: button } }],
      ["wait", { selector: title }],
      ["snapshot", { interactiveOnly: true }],
    ]);
  return measuring(peer, async () => (await batched()).stdout, goBack);
}

export async function agentStep({ binary, runs }) {
  await using ours = await startOurs(binary, { profile: "emulator" });
  await using trying = await startOurs(binary, { profile: "emulator" });
  await using peer = await startPeer({ profile: "emulator" });
  const samples = await interleave(runs * STEPS_PER_RUN, [
    await ourSteps(ours),
    await ourTries(trying),
    await peerSteps(peer),
  ]);
  const times = samples.map((each) => medians(each).ms);
  const names = [
    "`taphound generation step --outline`",
    "`taphound do`",
    "`press`, `wait` and `snapshot -i` in one `agent-device batch`",
  ];
  printTable(
    `One step of an agent, median of ${runs * STEPS_PER_RUN}`,
    names.map((name, at) => ({
      Commands: name,
      Total: milliseconds(times[at]),
      Range: range(samples[at], milliseconds),
      [`Above the app's ${SLIDE_MS} ms transition`]: milliseconds(times[at] - SLIDE_MS),
    })),
  );
  const [step, tried, batch] = times.map((ms) => ms - SLIDE_MS);
  return [
    target("generation step: waiting / the peer's batch", step / batch, 0.7),
    target("do: waiting / the peer's batch", tried / batch, 0.7),
  ];
}

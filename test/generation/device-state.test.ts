import { expect, test } from "bun:test";
import { id, says, sees, wait } from "../support/journeys.ts";
import { POSTCARD, stateOf } from "../support/postcard.ts";
import { generationRig, OUTPUT } from "./rig.ts";

const CAT = { from: "cat.jpg", to: "/sdcard/Pictures/cat.jpg" };
const flow = (name, launch, includes = []) => ({
  version: 1,
  kind: "flow",
  name,
  includes,
  launch,
  steps: [
    { ...wait(sees(id("title"))), activity: { before: `${POSTCARD}.MainActivity`, after: `${POSTCARD}.MainActivity` } },
  ],
});

test.concurrent("a session keeps the state of its Flows and steps between commands, publishes it, and puts it back", async () => {
  await using rig = await generationRig({
    config: { run: { packageName: POSTCARD } },
    policy: { allowedActions: ["wait", "pressKey", "relaunch", "setDevice"] },
  });
  rig.edit(".taphound/context/project-context.json", (index) => ({
    ...index,
    packageName: POSTCARD,
    launchActivity: `${POSTCARD}.MainActivity`,
  }));
  rig.device.packages.preinstall(POSTCARD);
  rig.project.write(CAT.from, "a cat");
  rig.project.write(
    ".taphound/flows/dark.json",
    flow("dark", { device: { darkMode: true }, files: [CAT], permissions: ["CAMERA"] }),
  );
  rig.project.write(
    ".taphound/flows/german.json",
    flow("german", { device: { locale: "de" }, files: [CAT] }, ["dark"]),
  );
  const found = stateOf(rig.device);
  expect((await rig.start("--base-flow", "german")).verdict).toBe("started");

  const missing = await rig.propose({ action: "setDevice", files: [{ ...CAT, from: "dog.jpg" }] });
  expect(missing.verdict).toContain("dog.jpg does not exist");
  await rig.add({ action: "pressKey", key: "home" });
  await rig.add({ action: "setDevice", location: { latitude: 1.5, longitude: -2 } });
  await rig.add({ action: "relaunch", keepRunning: true });
  await rig.add({ action: "setDevice", permissions: { CAMERA: "deny" }, expect: says("camera", "No camera") });
  await rig.add(
    wait([says("place", "At 1.5,-2"), says("theme", "Dark"), says("title", "Postkarten"), says("photos", "cat.jpg")]),
  );

  expect((await rig.finalize()).exitCode).toBe(0);
  expect(stateOf(rig.device)).toEqual({ ...found, permissions: ["android.permission.CAMERA"] });
  expect((await rig.run(["journey", "lint", OUTPUT])).exitCode).toBe(0);
});

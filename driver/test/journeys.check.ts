import { expect, test } from "bun:test";
import { PROGRAMS } from "../../src/virtual/programs/list.ts";
import { ADD_TO_CART, open, says, shopRig, type } from "../../test/support/journeys.ts";
import { until } from "../../test/support/virtual.ts";
import { javaDriver } from "./java-driver.ts";

// The real command line and the real Java driver, with only Android left to the virtual device.

const imitation = PROGRAMS.get("app_process");
const real = javaDriver();
// Until the dex has been pushed, the imitation says what app_process says then.
PROGRAMS.set("app_process", (args, io, device) =>
  (device.files.read(io.variable("CLASSPATH")) ? real : imitation)(args, io, device),
);

const isRunning = (device) => device.activities.processes.has("taphound-driver");

test.concurrent.each([26, 34])("a Journey passes on API %d, and the driver ends with it", async (api) => {
  await using rig = await shopRig({ backend: "driver", api });
  expect((await rig.verify(ADD_TO_CART)).verdict).toBe("passed");
  expect(rig.device.truth().cart).toEqual(["Blue shoes"]);
  // Only the imitation notes its requests.
  expect(rig.device.events("driver")).toEqual([]);
  await until(() => !isRunning(rig.device));
});

test.concurrent("any Unicode reaches a field", async () => {
  await using rig = await shopRig({ backend: "driver" });
  const text = 'Gr\u00fc\u00dfe <&"> \u{1f45f}';
  const { verdict } = await rig.verify([open("Search"), type("search_field", text, says("search_field", text))]);
  expect([verdict, rig.device.truth().fields.search_field]).toEqual(["passed", text]);
});

test.concurrent("a dead button is blamed on the app", async () => {
  await using rig = await shopRig({ backend: "driver", bugs: ["dead-button"] });
  expect((await rig.verify(ADD_TO_CART)).verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
});

test.concurrent("the driver ends when the command is killed", async () => {
  await using rig = await shopRig({ backend: "driver" });
  const { child } = rig.start(ADD_TO_CART);
  await until(() => rig.device.events("tap").length > 0);
  expect(isRunning(rig.device)).toBe(true);
  child.kill("SIGKILL");
  await until(() => !isRunning(rig.device));
});

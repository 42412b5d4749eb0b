import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { click, id, open, says } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { OUTPUT } from "./rig.ts";

const type = (field, text) => ({ action: "inputText", locator: id(field), text });
const ENTER = { action: "pressKey", key: "enter" };

test.concurrent("in an empty folder --package is enough, and signing in, searching and ordering asks twice", async () => {
  await using rig = await inProcessRig();
  for (const name of readdirSync(rig.project.path)) rmSync(join(rig.project.path, name), { recursive: true });
  rig.env.TAPHOUND_VAR_PASSWORD = "hunter-22";
  expect(await rig.start("--package", "com.example.shop")).toMatchObject({ bindings: { contextHash: null } });
  await rig.add(open("Login"), type("email", "ada@example.com"), type("password", "${PASSWORD}"));
  const enter = await rig.list([ENTER]);
  expect(enter.challenge.actionSummary).toContain("pressEnter is not one of the actions");
  await rig.do("confirm", "--challenge", enter.challenge.challengeId, "--decision", "decline");
  await rig.do("observe", "--outline");
  const home = { action: "relaunch" };
  await rig.add(click(id("sign_in"), says("login_status", "Welcome, ada@example.com")), home, open("Search"));
  await rig.add(
    type("search_field", "hat"),
    ENTER,
    click({ ...id("result_name"), index: 0 }),
    click(id("add_to_cart")),
  );
  await rig.add(home, open("Cart"), click(id("checkout"), says("order_status", "Order placed")));
  const { confirmedSteps, candidateSteps } = rig.read(rig.statePath());
  expect(confirmedSteps.map((index) => candidateSteps[index].locator)).toEqual([id("sign_in"), id("checkout")]);
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(rig.read(OUTPUT).steps).toHaveLength(13);
});

test.concurrent("--package keeps a project's policy, and --allow-evidence-drift covers added and removed files", async () => {
  await using rig = await inProcessRig({ policy: { allowedActions: ["click"], forbiddenActions: ["back"] } });
  const sources = readdirSync(rig.project.path, { recursive: true }).filter((path) => path.endsWith("Activity.kt"));
  rig.project.write(join(dirname(sources[0]), "Added.kt"), "val added = 1\n");
  expect((await rig.start()).verdict).toMatch(/1 CONTEXT_STALE/);
  expect((await rig.start("--package", "com.example.shop", "--allow-evidence-drift")).verdict).toBe("started");
  expect((await rig.list([{ action: "back" }])).verdict).toMatch(/ACTION_FORBIDDEN/);
  await rig.add(open("Cart"));
  rmSync(join(rig.project.path, sources[1]));
  expect((await rig.finalize()).verdict).toMatch(/1 CONTEXT_STALE/);
  expect((await rig.finalize("--allow-evidence-drift")).verdict).toBe("verified");
});

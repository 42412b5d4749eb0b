import { expect, test } from "bun:test";
import { startTestDevice } from "../support/virtual.ts";
import { click, connect, expectImage, shop, shows, YES } from "./support.ts";

/** Starts a session, and gives a way to propose each step on the screen that the last one left. */
async function begin(mcp) {
  const { generationId: session } = await mcp.call("generation_start");
  const observed = await mcp.result("generation_observe", { session, screenshot: true });
  expectImage(observed);
  let answer = JSON.parse(observed.content[0].text);
  expect([observed.content[0].text.length < 2_000, answer.outline[0]]).toEqual([true, expect.stringContaining("Shop")]);
  const propose = async (step) => {
    answer = await mcp.call("generation_step", { session, revision: answer.revision, input: [step] });
    return answer;
  };
  return { session, propose };
}

async function challenged(mcp) {
  const { session, propose } = await begin(mcp);
  await propose(click("open_cart"));
  const answer = await propose(click("delete_all", shows("Delete all items?")));
  expect(answer.status).toBe("confirmationRequired");
  return { session, challenge: answer.challenge.challengeId, decision: "approve" };
}

const riskyTaps = (virtual) => virtual.device.events("tap").filter(({ id }) => id === "delete_all");

test.concurrent("the SDK's client generates a Journey, with the user's approval, and verifies it", async () => {
  await using virtual = await startTestDevice();
  using project = shop();
  await using mcp = await connect(project.path, { env: virtual.env, answers: [YES] });
  const approval = await challenged(mcp);
  expect(await mcp.call("generation_confirm", approval)).toMatchObject({ status: "succeeded" });
  expect(mcp.questions).toEqual([expect.stringContaining("delete_all")]);
  const journey = ".taphound/journeys/empty-cart.json";
  const published = await mcp.call("generation_finalize", { session: approval.session, output: journey });
  expect(published).toMatchObject({ status: "verified" });
  const progress = [];
  const verdict = await mcp.call("verify", { journey }, { onprogress: ({ message }) => progress.push(message) });
  expect(verdict).toMatchObject({ status: "passed", exitCode: 0 });
  expect(progress.join("\n")).toContain("delete_all");
  expect(riskyTaps(virtual)).toHaveLength(3);
  expect(await mcp.call("inspect", { bundle: published.bundlePath })).toMatchObject({
    ok: true,
    data: { status: "ok" },
    warnings: [],
  });
});

test.concurrent.each([
  ["the client cannot ask", undefined],
  ["the user says no", [{ action: "cancel" }, { action: "decline" }]],
])("the model's own approval does nothing when %s", async (_, answers) => {
  await using virtual = await startTestDevice();
  using project = shop();
  await using mcp = await connect(project.path, { env: virtual.env, answers });
  const approval = await challenged(mcp);
  expect((await mcp.call("generation_confirm", approval)).exitCode).not.toBe(0);
  const { error } = await mcp.call("run", { capability: "taphound.generation-confirm", input: approval });
  expect(error.code).toBe("RISK_CONFIRMATION_REQUIRED");
  expect(mcp.questions).toHaveLength(answers?.length ?? 0);
  expect(riskyTaps(virtual)).toEqual([]);
});

test.concurrent("the server's flag lets the model approve", async () => {
  await using virtual = await startTestDevice();
  using project = shop();
  await using mcp = await connect(project.path, { env: virtual.env, flags: ["--allow-risky-actions"] });
  expect((await mcp.call("generation_confirm", await challenged(mcp))).status).toBe("succeeded");
  expect(riskyTaps(virtual)).toHaveLength(1);
});

import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { TAPHOUND } from "../support/cli.ts";
import { activity, id, open, says } from "../support/journeys.ts";
import { generationRig, OUTPUT, RISKY_TO_JOIN } from "./rig.ts";

const [DOWN, ENTER, CTRL_C] = ["\x1b[B", "\r", "\x03"];

/** A person at a pseudo-terminal, who reads each question and moves down its list to what they want. */
function person(rig, args) {
  const decoder = new TextDecoder();
  let unread = "";
  let all = "";
  const child = Bun.spawn([...TAPHOUND, ...args], {
    cwd: rig.project.path,
    env: { ...rig.env, TERM: "xterm-256color" },
    terminal: {
      cols: 160,
      rows: 60,
      data(_, bytes) {
        const text = Bun.stripANSI(decoder.decode(bytes, { stream: true }));
        unread += text;
        all += text;
      },
    },
  });
  async function sees(pattern) {
    while (!pattern.test(unread)) {
      if (child.exitCode !== null) await Bun.sleep(200);
      if (child.exitCode !== null && !pattern.test(unread))
        throw new Error(`Never showed ${pattern}:\n${all.slice(-3000)}`);
      await Bun.sleep(5);
    }
    return unread;
  }
  function press(keys) {
    unread = "";
    child.terminal.write(keys);
  }
  return {
    sees,
    screen: () => all,
    async picks(question, choice) {
      const shown = await sees(new RegExp(`❯ ${question}[^]*\\n\\r\\n`));
      const options = shown.slice(shown.search(new RegExp(question))).match(/[●○].*/g);
      const at = options.findIndex((option) => choice.test(option));
      expect(at, options.join("\n")).toBeGreaterThanOrEqual(0);
      press(DOWN.repeat(at) + ENTER);
    },
    async types(question, keys) {
      await sees(new RegExp(question));
      press(keys);
    },
    exited: child.exited,
    [Symbol.dispose]() {
      child.kill("SIGKILL");
      child.terminal.close();
    },
  };
}

test.concurrent("record builds a Journey with suggested expectations and a secret password, which verifies", async () => {
  await using rig = await generationRig();
  using user = person(rig, ["record", "--name", "New!"]);
  await user.picks("Step 1,", / click/);
  await user.picks("Which element", /open_login/);
  await user.picks("What proves", /"email"/);
  await user.picks("Step 2,", /inputText/);
  await user.picks("Which field", /"email"/);
  await user.types("Which text", `ada@example.com${ENTER}`);
  await user.picks("What proves", /Expect nothing/);
  await user.picks("Step 3,", /inputText/);
  await user.picks("Which field", /"password"/);
  await user.types("Which password", `hunter-22${ENTER}`);
  await user.picks("What proves", /enabled=true/);
  await user.picks("Step 4,", / click/);
  await user.picks("Which element", /sign_in/);
  await user.picks("What proves", /Welcome/);
  await user.picks("Step 5,", /finish/);
  await user.sees(/Saved 4 steps. Replay it: taphound verify \S+new.json.*TAPHOUND_VAR_PASSWORD/s);
  expect(await user.exited).toBe(0);

  const { name, variables, steps } = rig.read(OUTPUT);
  expect([name, variables, steps[2].text]).toEqual(["New!", { PASSWORD: { secret: true } }, "${PASSWORD}"]);
  expect(steps[0]).toMatchObject({ ...open("Login"), expect: { locator: id("email") } });
  expect(steps[3].expect).toEqual({ type: "element", locator: id("login_status"), text: "Welcome, ada@example.com" });
  expect(user.screen()).not.toContain("hunter-22");
  expect(rig.device.truth().driverRunning).toBe(false);
  rig.env.TAPHOUND_VAR_PASSWORD = "hunter-22";
  expect((await rig.run(["verify", "--journey", OUTPUT])).status).toBe("passed");
});

test.concurrent("record takes a text out of an earlier step when a later one types it as a password", async () => {
  await using rig = await generationRig();
  using user = person(rig, ["record", "--name", "new"]);
  await user.picks("Step 1,", / click/);
  await user.picks("Which element", /open_login/);
  await user.picks("What proves", /Expect nothing/);
  await user.picks("Step 2,", /inputText/);
  await user.picks("Which field", /"token"/);
  await user.types("Which text", `hunter-22${ENTER}`);
  await user.picks("What proves", /hunter-22/);
  await user.picks("Step 3,", /inputText/);
  await user.picks("Which field", /"password"/);
  await user.types("Which password", `hunter-22${ENTER}`);
  await user.picks("Step 4,", /finish/);
  expect(await user.exited).toBe(0);
  expect(rig.read(OUTPUT).steps[1]).toMatchObject({ text: "${PASSWORD}", expect: { text: "${PASSWORD}" } });
});

test.concurrent("record takes a group, a list of expectations and a bridge", async () => {
  await using rig = await generationRig({ faults: ["rating-prompt"] });
  using user = person(rig, ["record", "--name", "Photo", "--output", OUTPUT]);
  await user.picks("Step 1,", /group/);
  await user.picks("Only when", /Enjoying/);
  await user.picks("Then which", / click/);
  await user.picks("Which element", /Not now/);
  await user.types("Another step", "n");
  await user.picks("Step 2,", / click/);
  await user.picks("Which element", /open_profile/);
  await user.picks("What proves", /Several/);
  await user.types("Which of them[^]*\\n\\r\\n", ` ${DOWN} ${ENTER}`);
  await user.picks("Step 3,", /bridge/);
  await user.picks("Which element opens", /take_photo/);
  await user.picks("What for", /photoCapture/);
  await user.picks("Who works", /camera\/photo-capture/);
  await user.picks("What proves", /Photo attached/);
  await user.picks("Step 4,", /finish/);
  expect(await user.exited).toBe(0);
  const [group, click, bridge] = rig.read(OUTPUT).steps;
  expect([group.steps.length, click.expect.length, bridge.replayMode]).toEqual([1, 2, "auto"]);
  expect((await rig.run(["verify", "--journey", OUTPUT])).status).toBe("passed");
});

test.concurrent("record writes nothing when cancelled, and needs a terminal and a free path", async () => {
  await using rig = await generationRig();
  const record = (output) => ["record", "--name", "x", "--output", output];
  expect((await rig.run(record(OUTPUT))).verdict).toMatch(/MANUAL_STEP_REQUIRED/);
  expect((await rig.run(record(".taphound/journeys/search.json"))).verdict).toMatch(/PUBLISH_DESTINATION_EXISTS/);
  using user = person(rig, record(OUTPUT));
  await user.picks("Step 1,", /wait/);
  await user.types("Step 2,[^]*cancel", CTRL_C);
  expect(await user.exited).toBe(0);
  expect(existsSync(join(rig.project.path, OUTPUT))).toBe(false);
});

test.concurrent("manual asks for a step, and confirm for approval, at the terminal", async () => {
  await using rig = await generationRig(RISKY_TO_JOIN);
  await rig.start();
  expect((await rig.do("manual", "--action", "click")).verdict).toMatch(/MANUAL_STEP_REQUIRED/);
  const expectation = says("register_heading", "Register");
  using chooser = person(rig, rig.words("manual", "--action", "click", "--expect", JSON.stringify([expectation])));
  await chooser.picks("Which element", /open_register/);
  const [, challengeId] = /--challenge (\S+)/.exec(await chooser.sees(/--challenge \S+ /));
  expect(await chooser.exited).toBe(0);

  using approver = person(rig, rig.words("confirm", "--challenge", challengeId));
  await approver.types("finalize will do it again[^]*No", "y");
  await approver.sees(/register_button/);
  expect(await approver.exited).toBe(0);
  expect(rig.read(rig.statePath())).toMatchObject({
    candidateSources: ["manualOverride"],
    candidateSteps: [{ activity: { after: activity("Register") }, expect: [expectation] }],
  });
  const results = [...rig.files()].filter(([path]) => path.endsWith("result.json"));
  expect(results.map(([, bytes]) => JSON.parse(bytes).confirmation.approvalMode)).toEqual(["localTty"]);
});

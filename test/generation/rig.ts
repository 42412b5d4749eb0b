import { expect } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answerOf, startTaphound, TAPHOUND, tempFolder } from "../support/cli.ts";
import { EXAMPLE_PROJECT, startTestDevice } from "../support/virtual.ts";

export const OUTPUT = ".taphound/journeys/new.json";

/** Makes a risky step of Home's Join button, which is the quickest to reach. */
export const RISKY_TO_JOIN = { config: { riskyWords: ["register"] } };

/** A copy of the example project and a virtual device, driven as an agent would: by the JSON answers alone. */
export async function generationRig({ config = {}, policy = {}, command = TAPHOUND, ...deviceOptions } = {}) {
  const virtual = await startTestDevice({ profile: "instant", ...deviceOptions });
  const project = tempFolder();
  cpSync(EXAMPLE_PROJECT, project.path, { recursive: true, filter: (path) => !path.endsWith(".taphound/build") });
  const read = (path) => JSON.parse(readFileSync(path.startsWith("/") ? path : join(project.path, path), "utf8"));
  const edit = (path, change) => project.write(path, change(read(path)));
  edit(".taphound/config.json", (own) => ({
    ...own,
    idle: { stablePolls: 2, pollIntervalMs: 50, timeoutMs: 6_000 },
    ...config,
  }));
  edit(".taphound/context/project-context.json", (index) => ({
    ...index,
    interactionPolicy: { ...index.interactionPolicy, ...policy },
  }));

  const rig = {
    virtual,
    device: virtual.device,
    project,
    read,
    edit,
    // No command here runs long enough to repay the optimizing compiler's threads.
    env: { ...virtual.env, BUN_JSC_useDFGJIT: "0" },
    id: undefined,
    binding: undefined,
    snapshotRef: undefined,
    /** All that the commands have printed. */
    output: "",
    /** The element of the latest snapshot that has this id. */
    element(resourceId) {
      const all = (elements) => elements.flatMap((element) => [element, ...all(element.children)]);
      return all(read(rig.snapshotRef).layout).find((element) => element.resourceId === resourceId);
    },
    tapped: () => virtual.device.events("tap").map((tap) => tap.id ?? tap.label),
    spawn: (args, stdin = undefined) =>
      startTaphound([...args, "--json"], { cwd: project.path, env: rig.env, stdin, command }),
    execute: (args, stdin) => rig.spawn(args, stdin).done,
    async run(args, stdin = undefined) {
      const finished = await rig.execute(args, stdin);
      rig.output += finished.stdout + finished.stderr;
      const answer = answerOf(finished);
      rig.binding = answer.nextBinding ?? answer.binding ?? rig.binding;
      rig.snapshotRef = answer.nextSnapshotRef ?? answer.snapshotRef ?? rig.snapshotRef;
      // One value to compare, which says why when it is wrong.
      const { status, exitCode, failure } = answer;
      return { ...answer, verdict: failure ? `${status} ${exitCode} ${failure.code}: ${failure.message}` : status };
    },
    words: (name, ...args) => ["generation", name, "--session", rig.id, ...args],
    do: (name, ...args) => rig.run(rig.words(name, ...args)),
    async start(...args) {
      const answer = await rig.run(["generation", "start", "--outline", ...args]);
      rig.id = answer.generationId;
      return answer;
    },
    envelope: (step) =>
      JSON.stringify({ version: 1, proposal: { ...step, binding: rig.binding }, snapshot: rig.snapshotRef }),
    propose: (step, ...args) => rig.run(rig.words("step", "--input", "-", "--outline", ...args), rig.envelope(step)),
    list: (steps, ...args) =>
      rig.run(
        rig.words("step", "--revision", `${rig.binding.baseRevision}`, "--input", "-", "--outline", ...args),
        JSON.stringify(steps),
      ),
    approve: ({ challenge }) =>
      rig.do("confirm", "--challenge", challenge.challengeId, "--decision", "approve", "--outline"),
    /** Adds steps that must succeed, approving those that ask, and gives the last answer. */
    async add(...steps) {
      let answer;
      for (let left = steps; left.length > 0; ) {
        answer = await (left.length > 1 ? rig.list(left) : rig.propose(left[0]));
        left = left.slice(left.length - (answer.notTried ?? 0));
        if (answer.challenge) answer = await rig.approve(answer);
        expect(answer.verdict).toBe("succeeded");
      }
      return answer;
    },
    finalize: (...args) => rig.do("finalize", "--output", OUTPUT, ...args),
    statePath: () => `.taphound/build/generations/.${rig.id}.work/state.json`,
    /** Every file of the workspace, by its path. */
    files() {
      const entries = readdirSync(join(project.path, ".taphound"), { recursive: true, withFileTypes: true });
      const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
      return new Map(paths.map((path) => [path, readFileSync(path)]));
    },
    async [Symbol.asyncDispose]() {
      await virtual.close();
      project[Symbol.dispose]();
    },
  };
  return rig;
}

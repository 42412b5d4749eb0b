// The example pipelines' own lines, run by a real shell. Only Gradle, the download's server and the emulator are stood in for.
import { describe, expect, test } from "bun:test";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { BASE_ENV, ROOT, TAPHOUND } from "../support/cli.ts";
import { SHOP, simulatedApk, startTestDevice } from "../support/virtual.ts";
import { many, passing, projectOf } from "./support.ts";

const [github, gitlab] = ["github-actions.yml", "gitlab-ci.yml"].map((file) =>
  parse(readFileSync(join(ROOT, "examples/ci", file), "utf8")),
);
const emulatorStep = github.jobs.suite.steps.find(({ uses }) => uses?.includes("emulator-runner"));

const PIPELINES = [
  {
    name: "GitHub",
    variables: github.env,
    pullRequest: { GITHUB_BASE_REF: "main" },
    script: (job, shard) =>
      github.jobs[job].steps
        .flatMap((step) => step.run ?? step.with?.script ?? [])
        .filter((line) => !line.includes("/dev/kvm"))
        .join("\n")
        .replace("${{ matrix.shard }}", `${shard}/4`),
  },
  {
    name: "GitLab",
    variables: gitlab.variables,
    pullRequest: { CI_MERGE_REQUEST_DIFF_BASE_SHA: "origin/main" },
    script: (job, shard) => [`CI_NODE_INDEX=${shard} CI_NODE_TOTAL=4`, ...gitlab[job].script].join("\n"),
  },
];

test("both pipelines make their emulator from the same phone's profile", () => {
  expect(gitlab.suite.before_script.join("\n").match(/create avd .*--device (\S+)/)?.[1]).toBe("pixel_6");
  expect(emulatorStep.with.profile).toBe("pixel_6");
});

describe.concurrent.skipIf(process.platform === "win32" || !Bun.which("curl")).each(PIPELINES)("$name", (pipeline) => {
  test("checks the download, installs the app, runs what a pull request changed, and is red on a crash", async () => {
    using project = projectOf(many(2));
    project.write(".gitignore", "build/\n");
    project.write(pipeline.variables.APK, simulatedApk(SHOP, 2));
    chmodSync(project.write("gradlew", "#!/bin/sh\n"), 0o755);
    const download = `#!/bin/sh\nexec ${TAPHOUND.map((word) => `'${word}'`).join(" ")} "$@"\n`;
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(download) });
    const variables = {
      ...pipeline.variables,
      TAPHOUND_URL: server.url.href,
      TAPHOUND_SHA256: Bun.SHA256.hash(download, "hex"),
      GIT_CONFIG_GLOBAL: "/dev/null",
      no_proxy: "127.0.0.1",
    };
    const sh = async (script, env = {}) => {
      const options = {
        cwd: project.path,
        env: { ...BASE_ENV, GITHUB_BASE_REF: "", ...variables, ...env },
        stderr: "pipe",
      };
      const child = Bun.spawn(["sh", "-ec", script], options);
      const [exitCode, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
      return `exit ${exitCode}\n${stdout}${stderr}`;
    };
    const commit = "git add . && git -c user.name=t -c user.email=t@example.com commit -qm change";
    await sh(`git init -q && ${commit} && git update-ref refs/remotes/origin/main HEAD`);
    project.write(".taphound/journeys/added.json", passing("Added"));
    await sh(commit);

    expect(await sh(pipeline.script("build"), { TAPHOUND_SHA256: "0".repeat(64) })).toMatch(/^exit 1\n.*FAILED/s);
    expect(await sh(pipeline.script("build"))).toStartWith("exit 0");
    expect(await sh(pipeline.script("audit"), pipeline.pullRequest)).toStartWith("exit 0");

    const testAndMerge = async (env, faults) => {
      await using virtual = await startTestDevice({ profile: "instant", faults });
      rmSync(join(project.path, "build/shards"), { recursive: true, force: true });
      for (const shard of [1, 2, 3, 4]) await sh(pipeline.script("suite", shard), { ...virtual.env, ...env });
      const said = await sh(pipeline.script("merge"));
      return said + readFileSync(join(project.path, "build/report/junit.xml"), "utf8");
    };
    expect(await testAndMerge(pipeline.pullRequest, ["app-missing"])).toMatch(
      /^exit 0.*tests="1" failures="0".*Added/s,
    );
    expect(await testAndMerge({}, ["crash:1"])).toMatch(/^exit 1.*tests="3" failures="1".*APP_CRASHED/s);
  });
});

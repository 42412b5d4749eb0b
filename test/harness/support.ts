import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isAlive } from "../../src/platform/process-identity.ts";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { until } from "../support/virtual.ts";

/** Prints its arguments as JSON, and leaves `ran` beside itself. */
export const ECHO = `#!/bin/sh
touch "$(dirname "$0")/ran"
printf '{"args":['; sep=
for arg; do printf '%s"%s"' "$sep" "$arg"; sep=,; done
printf ']}'
`;

/** Starts a child, in a session of its own where the system can, writes both pids, and waits. */
export const HANG = `#!/bin/sh
$(command -v setsid) sleep 600 &
echo "$$ $!" > pids.tmp && mv pids.tmp pids
wait
`;

export function manifest(capabilities, fields = {}) {
  return {
    version: 1,
    name: "demo",
    description: "A tool for tests.",
    capabilities: Object.entries(capabilities).map(([name, { target, backend, properties, ...rest }]) => ({
      id: `demo.${name}`,
      summary: `Do ${name}.`,
      side_effect: "none",
      ...(properties && { input_schema: { type: "object", properties } }),
      backend: { kind: "command", target, ...backend },
      ...rest,
    })),
    ...fields,
  };
}

/** A project that is also the home folder. Its bin/ holds programs, and comes first on PATH. */
export function workplace(files = {}) {
  const folder = tempFolder(files);
  for (const name of Object.keys(files).filter((name) => files[name].startsWith?.("#!"))) {
    chmodSync(join(folder.path, name), 0o755);
  }
  const env = {
    HOME: folder.path,
    PATH: [join(folder.path, "bin"), "/usr/bin", "/bin", process.env.PATH].join(delimiter),
  };
  const json = (args, options = {}) =>
    taphoundJson(args, { cwd: folder.path, ...options, env: { ...env, ...options.env } });
  return {
    ...folder,
    env,
    json,
    /** The answer as it was printed. Parsing it would round large numbers. */
    text: async (args, options = {}) =>
      (await taphound([...args, "--json"], { cwd: folder.path, env, ...options })).stdout,
    run: (id, input = {}, flags = [], options = {}) =>
      json(["run", id, "-", ...flags], { stdin: JSON.stringify(input), ...options }),
    has: (name) => existsSync(join(folder.path, name)),
    read: (name) => readFileSync(join(folder.path, name), "utf8"),
  };
}

export function bundleFile(answer, name) {
  return readFileSync(join(answer.data.bundle_dir, name), "utf8");
}

/** Waits for the two processes of HANG to be gone. */
export async function untilEnded(place) {
  const pids = place.read("pids").split(" ").map(Number);
  await until(() => !pids.some((pid) => isAlive({ pid })));
  return pids;
}

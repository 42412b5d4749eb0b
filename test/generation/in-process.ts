import { parseInput } from "../../src/cli/parse.ts";
import { readCommandLine } from "../../src/cli/run.ts";
import { catalogue } from "../../src/commands/list.ts";
import { toFailure } from "../../src/platform/failure.ts";
import { generationRig } from "./rig.ts";

/**
 * A rig for tests of a session's rules. It parses and runs command lines in this process, as a server does, which
 * saves starting one each time. `spawn` and `finalize`, which may detach, still start a process.
 */
export async function inProcessRig({ typedPasswords = undefined, ...options } = {}) {
  const rig = await generationRig(options);
  const { execute } = rig;
  rig.execute = async (args, stdin) => {
    if (args[1] === "finalize") return execute(args, stdin);
    const { command, rest } = readCommandLine(args);
    const context = {
      catalogue,
      progress() {},
      signal: new AbortController().signal,
      env: rig.env,
      cwd: rig.project.path,
      audience: "program",
      readStdin: async () => stdin,
      typedPasswords,
    };
    const answer = await parseInput(command, rest)
      .then((input) => command.run(input, context))
      .catch((error) => ({ status: "error", exitCode: toFailure(error).exitCode, failure: toFailure(error) }));
    return { exitCode: answer.exitCode, stdout: `${JSON.stringify(answer)}\n`, stderr: "" };
  };
  return rig;
}

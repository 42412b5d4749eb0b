/** The `maestro.*` capabilities. A run has one sandbox, so what a script keeps in `output` lasts until its teardown. */

import { ASSERT_TRUE, isTrue, type ScriptInput, ScriptInputSchema } from "../../journey/maestro/script/capabilities.ts";
import type { Evaluation } from "../../journey/maestro/script/sandbox.ts";
import { parseExact } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { type Child, eachLine, killTree, spawn } from "../../platform/process.ts";
import { type Env, envNameOf, selfCommand } from "../../platform/runtime.ts";
import { listed, quote, shorten } from "../../platform/text.ts";
import { abortable, seconds } from "../../platform/time.ts";
import type { OpenTool, ToolResult } from "../../platform/tools.ts";
import { validate } from "../../platform/validate.ts";
import { remembered } from "../../screen/memo.ts";
import { readText } from "../../workspace/json-file.ts";
import { projectFile } from "../../workspace/project-file.ts";
import { credentialsIn, redactor } from "../redaction/redact.ts";
import { type HttpRequest, parseRequest, sendRequest } from "./script-http.ts";

/** As long as Maestro lets one request take. */
const LIMIT_MS = 300_000;

interface ScriptPlace {
  root: string;
  env: Env;
  /** Throws unless the request may be sent. */
  allow(request: HttpRequest): Promise<void>;
}

type Message = { http?: unknown; result?: Evaluation };

class SandboxProcess implements Disposable {
  readonly #child: Child;
  readonly #ended: Promise<Message>;
  #hear: ((message: Message) => void) | undefined;

  constructor(env: Env) {
    // Ctrl-C must not reach it, since `teardown` needs what it holds.
    this.#child = spawn([...selfCommand(), "run-sandbox"], { env, stdin: true, detached: true });
    const lines = eachLine(this.#child.stdout, (line) => this.#hear?.(JSON.parse(line)));
    this.#ended = Promise.allSettled([lines]).then(() => ({ result: { error: "its sandbox has ended" } }));
  }

  exchange(message: object): Promise<Message> {
    const heard = new Promise<Message>((resolve) => (this.#hear = resolve));
    this.#child.write(`${JSON.stringify(message)}\n`);
    return Promise.race([heard, this.#ended]);
  }

  [Symbol.dispose](): void {
    killTree(this.#child);
  }
}

export function openMaestroScript(id: string, given: object, place: ScriptPlace): OpenTool {
  const inputOf = (input: object): ScriptInput & { script: string } => {
    const { file, script = "", ...rest } = validate(ScriptInputSchema, input, `The input of ${id}`);
    return { ...rest, script: file === undefined ? script : readText(projectFile(place.root, file, id)) };
  };
  if (Object.keys(given).length > 0) inputOf(given);
  return {
    changesNothing: id === ASSERT_TRUE,
    async run(input, signal, held): Promise<ToolResult> {
      const request = inputOf(input);
      if (!held) {
        throw new Failure("CONFIG_INVALID", `${id} needs a whole run, since a script's \`output\` lasts for one.`, {
          hint: "Edit this Journey by hand, and run it with `taphound verify`.",
        });
      }
      const sandbox = remembered(held, "maestro", () => new SandboxProcess(place.env)) as SandboxProcess;
      const credentials: string[] = [];
      const { text = "", error, output } = await evaluate(sandbox, request, place, credentials, signal);
      const isUntrue = id === ASSERT_TRUE && error === undefined && !isTrue(text);
      return {
        output: error === undefined ? { text, holds: isTrue(text) } : undefined,
        stdout: "",
        stderr: error ?? "",
        problem: error === undefined ? undefined : `failed in ${quote(shorten(nameOf(input), 120))}`,
        hint: hintFor(request),
        untrue: isUntrue ? `${quote(shorten(request.script, 200))} is not true.` : undefined,
        credentials: [...credentials, ...credentialsIn(output)],
        redact: redactor(place, input as Record<string, unknown>).text,
      };
    },
  };
}

function hintFor({ envIfSet = {} }: ScriptInput): string {
  const unset = Object.keys(envIfSet).filter((name) => !envIfSet[name]);
  const hint = "Check the script, and the server that it calls.";
  return unset.length > 0 ? `${hint} It reads ${listed(unset.map(envNameOf))}, which this run was not given.` : hint;
}

function nameOf({ file, script = "" }: ScriptInput): string {
  return file ?? script;
}

async function evaluate(
  sandbox: SandboxProcess,
  input: ScriptInput,
  { allow }: ScriptPlace,
  credentials: string[],
  outer: AbortSignal,
): Promise<Evaluation> {
  const signal = AbortSignal.any([outer, AbortSignal.timeout(LIMIT_MS)]);
  let refusal: unknown;
  const allowUntilRefused = async (request: HttpRequest): Promise<void> => {
    if (!refusal) await allow(request).catch((error) => (refusal = error));
    if (refusal) throw refusal;
  };
  const answer = async (asked: unknown): Promise<object> => {
    try {
      const request = parseRequest(asked);
      const response = await sendRequest(request, allowUntilRefused, signal);
      credentials.push(...credentialsIn([request.headers, parseExact(request.body ?? ""), parseExact(response.body)]));
      return { response };
    } catch (error) {
      return { error: (error as Error).message };
    }
  };
  let message: Message | undefined;
  try {
    message = await abortable(sandbox.exchange({ ...input, limitMs: LIMIT_MS }), signal);
    while (!message.result) {
      const reply = await answer(message.http);
      // A script that is told that its request was cut short usually ends, and then `teardown` still has its `output`.
      message = await abortable(sandbox.exchange(reply), signal.aborted ? AbortSignal.timeout(1_000) : signal);
    }
    outer.throwIfAborted();
    // The script may have caught it.
    if (refusal instanceof Failure) throw refusal;
    return message.result;
  } catch (error) {
    if (!signal.aborted) throw error;
    if (!message?.result) sandbox[Symbol.dispose]();
    outer.throwIfAborted();
    return { error: `it had not ended after ${seconds(LIMIT_MS)}` };
  }
}

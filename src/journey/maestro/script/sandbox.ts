/** Runs a stranger's JavaScript in QuickJS, inside WebAssembly. It can reach nothing but `Host`. */
import variant from "@jitl/quickjs-singlefile-mjs-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSWASMModule } from "quickjs-emscripten-core";
import { readAssetText } from "../../../platform/assets.ts";
import { now, seconds } from "../../../platform/time.ts";

const PAGE_BYTES = 65_536;
const FIRST_BYTES = 16 * 1024 * 1024;
const MAX_BYTES = 128 * 1024 * 1024;
const MAX_STACK_BYTES = 256 * 1024;

/** Answers a question of the script's globals. What it throws is thrown in the script. */
export type Host = (what: string, detail: unknown) => unknown;

/** The value of the script's last statement as text, or why there is none. `output` is the global, in a run. */
export type Evaluation = { text?: string; error?: string; output?: unknown; isCutShort?: true };

export interface Sandbox extends Disposable {
  /** `isOver` ends the script early. */
  evaluate(code: string, host: Host, limitMs: number, isOver?: () => boolean): Evaluation;
}

export type OpenSandbox = (options: { isImport: boolean }) => Sandbox;

/** All the sandboxes of one load share its memory. */
export async function loadSandbox(): Promise<OpenSandbox> {
  const wasmMemory = new WebAssembly.Memory({ initial: FIRST_BYTES / PAGE_BYTES, maximum: MAX_BYTES / PAGE_BYTES });
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const globals = readAssetText("assets/maestro/globals.js");
  return ({ isImport }) => open(engine, `(() => {${globals}\nreturn prepare;})()`, isImport);
}

function open(engine: QuickJSWASMModule, globals: string, isImport: boolean): Sandbox {
  const context = engine.newContext();
  const { runtime } = context;
  runtime.setMaxStackSize(MAX_STACK_BYTES);
  let current: Host | undefined;
  using host = context.newFunction("host", (what, detail) => {
    try {
      const value = current?.(context.getString(what), JSON.parse(context.getString(detail)));
      return context.newString(JSON.stringify({ value }));
    } catch (error) {
      return context.newString(JSON.stringify({ error: (error as Error).message }));
    }
  });
  using prepare = context.unwrapResult(context.evalCode(globals));
  const run = context.unwrapResult(
    context.callFunction(prepare, context.undefined, host, isImport ? context.true : context.false),
  );
  return {
    evaluate(code, answer, limitMs, isOver) {
      const deadline = now() + limitMs;
      current = answer;
      runtime.setInterruptHandler(() => now() > deadline || !!isOver?.());
      try {
        using source = context.newString(code);
        using result = context.unwrapResult(context.callFunction(run, context.undefined, source));
        runtime.executePendingJobs().dispose();
        if (now() <= deadline) return JSON.parse(context.getString(result));
      } catch (error) {
        if (now() <= deadline)
          return { error: `it ran out of memory or stack (${(error as Error).message})`, isCutShort: true };
      }
      return { error: `it had not ended after ${seconds(limitMs)}`, isCutShort: true };
    },
    [Symbol.dispose]() {
      run.dispose();
      context.dispose();
    },
  };
}

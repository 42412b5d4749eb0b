import { basename, dirname, extname, resolve } from "node:path";
import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { mapStrings } from "../../platform/map-strings.ts";
import { nearest, quote, shorten } from "../../platform/text.ts";
import type { Start } from "../launch-schema.ts";
import { parseJourney } from "../schema.ts";
import { Block, type DraftStep } from "./block.ts";
import { COMMANDS } from "./commands.ts";
import { ConditionSchema, conditionsOf, type When } from "./condition.ts";
import { type FlowFile, isRecord } from "./flow-file.ts";
import { type Place, type Problem, Refusal, unsupported } from "./problem.ts";
import { type Env, Inputs } from "./scope.ts";
import type { SelectorContext } from "./selector.ts";
import { options, read, Text, TextMap, Whole } from "./values.ts";

/** Bounds what subflows and repeats can multiply a small file into. */
const MAX_COMMANDS = 10_000;
const MAX_CALL_DEPTH = 50;
/** A `while` loop becomes this many groups, each inside the last. */
const LOOP_ROUNDS = 15;

const SCRIPTS = ["evalScript", "runScript", "assertTrue"];
/** These keys take a number, so they cannot hold a Journey's variable, which is text. */
const NUMBER_KEYS = ["timeout", "duration", "times", "index", "repeat", "delay", "speed", "point", "start", "end"];

export interface Conversion {
  /** As it is to be saved. Undefined for a refused flow. */
  journey?: object;
  appId?: string;
  problems: Problem[];
}

/** Gives the flow at an absolute path, or throws a Refusal or a Failure. */
export type FlowReader = (path: string) => FlowFile;

const HeaderSchema = v.looseObject({ appId: Text, name: Text, tags: v.optional(v.array(v.string())), env: TextMap });
const Commands = v.optional(v.array(v.unknown()));
const RunFlowSchema = options({ file: Text, commands: Commands, env: TextMap, when: ConditionSchema });
const RetrySchema = options({ file: Text, commands: Commands, env: TextMap, maxRetries: Text });
const RepeatSchema = options({ commands: v.array(v.unknown()), times: Whole, while: ConditionSchema });

/** Where a command stands: its file, the callers of that file, the variables in force and the steps being built. */
interface CallSite {
  file: FlowFile;
  callers: readonly string[];
  appId: string | undefined;
  env: Env;
  block: Block;
}

/** Turns a Maestro flow, with its subflows, into a Journey, or names everything that stands in the way. */
export function convertFlow(path: string, readFlow: FlowReader): Conversion {
  return new Converter(readFlow).convert(path);
}

class Converter {
  readonly #readFlow: FlowReader;
  readonly #inputs = new Inputs();
  readonly #problems = new Map<string, Problem>();
  #appId: string | undefined;
  #commands = 0;
  #depth = 0;

  constructor(readFlow: FlowReader) {
    this.#readFlow = readFlow;
  }

  convert(path: string): Conversion {
    let journey: object | undefined;
    this.#attempt({ file: path, line: 1 }, () => {
      const file = this.#readFlow(path);
      const block = new Block();
      this.#runFile(file, { file, callers: [], appId: undefined, env: new Map(), block });
      const stop = block.takeStop();
      if (stop?.cleared) {
        block.start({ clearState: true, permissions: {} }, false);
        this.#note(stop.place, "a closing clearState: the Journey clears the app's data and then starts the app again");
      } else if (stop) {
        this.#note(stop.place, "a closing stop: the app is stopped when the next Journey starts instead");
      }
      const steps = block.finish();
      if (!this.#isRefused()) journey = this.#journeyOf(file, steps);
    });
    const appId = this.#appId && this.#inputs.withDefaults(this.#appId);
    return { journey, appId, problems: [...this.#problems.values()] };
  }

  #journeyOf(file: FlowFile, steps: DraftStep[]): object {
    const { name, tags } = read("the header", HeaderSchema, file.header);
    const start = file.placeOf(file.commands, 0);
    const [first] = steps;
    let launch: Start | undefined;
    if (first?.action === "relaunch") {
      const { action: _, keepRunning: __, ...settings } = first;
      launch = settings;
      steps.shift();
    }
    if (first?.action !== "relaunch" || first.keepRunning) {
      this.#note(start, "the flow goes on from whatever is on screen, but a Journey starts the app afresh");
    }
    if (launch?.extras) withholdExtras(steps);
    const variables = this.#inputs.declare(JSON.stringify([launch, steps]));
    const journey = {
      version: 1,
      name: name || basename(file.path, extname(file.path)),
      ...(tags?.length && { tags }),
      ...(launch && { launch }),
      ...(Object.keys(variables).length > 0 && { variables }),
      steps: steps.length > 0 ? steps : [{ action: "wait", giveUpAfterMs: 1 }],
    };
    parseJourney(journey, "the Journey");
    return journey;
  }

  #runFile(file: FlowFile, caller: CallSite): void {
    const { header } = file;
    if (caller.callers.includes(file.path)) unsupported(`${basename(file.path)} runs itself`);
    for (const { place, message } of file.notes) this.#note(place, message);
    const site: CallSite = { ...caller, file, callers: [...caller.callers, file.path] };
    this.#attempt(file.placeOf(header, header.env ? "env" : "appId"), () => {
      const { appId, env } = read("the header", HeaderSchema, {
        ...header,
        env: header.env || null,
        tags: header.tags || null,
      });
      site.env = this.#inputs.extend(caller.env, env ?? {});
      if (header.url) unsupported("a flow with a url tests a web page");
      site.appId = appId && this.#inputs.fill(appId, site.env);
      if (caller.callers.length === 0) this.#appId = site.appId;
    });
    const hook = (name: string, note?: string): void =>
      this.#attempt(file.placeOf(header, name), () => {
        const { commands } = read(name, v.object({ commands: Commands }), { commands: header[name] || null });
        if (!commands?.length) return;
        if (note) this.#note(file.placeOf(header, name), note);
        this.#runAll(header[name] as unknown[], site);
      });
    hook("onFlowStart");
    this.#runAll(file.commands, site);
    hook("onFlowComplete", "onFlowComplete: its commands follow the flow's, and do not run after a failure");
  }

  #runAll(commands: unknown[], site: CallSite): void {
    if (this.#depth >= MAX_CALL_DEPTH) unsupported(`commands are nested more than ${MAX_CALL_DEPTH} deep`);
    this.#depth++;
    for (const [at, command] of commands.entries()) {
      if (this.#commands > MAX_COMMANDS) break;
      const place = site.file.placeOf(commands, at);
      this.#attempt(place, () => this.#run(command, place, site));
    }
    this.#depth--;
  }

  #run(command: unknown, place: Place, site: CallSite): void {
    if (++this.#commands > MAX_COMMANDS) unsupported(`the flow expands to more than ${MAX_COMMANDS} commands`);
    const [[key, given] = [], second] = isRecord(command) ? Object.entries(command) : [[command, null] as const];
    if (typeof key !== "string" || second) throw new Refusal("invalid", "a command is a word, or a map with one key");
    const [name, raw] = key === "action" && typeof given === "string" ? [given, null] : [key, given];
    if (SCRIPTS.includes(name)) throw new Refusal("javascript", `${name} runs JavaScript`);
    if (name === "runFlow" || name === "retry") this.#runFlow(name, raw, place, site);
    else if (name === "repeat") this.#repeat(raw, place, site);
    else this.#runSimple(name, this.#fill(raw, place, site), place, site);
  }

  #runSimple(name: string, value: unknown, place: Place, site: CallSite): void {
    const convert = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
    if (!convert) {
      const meant = nearest(name, Object.keys(COMMANDS));
      unsupported(`a Journey has nothing like ${quote(shorten(name, 60))}${meant ? ` (did you mean ${meant}?)` : ""}`);
    }
    const { inputs, note } = this.#contextAt(place);
    const requireOwnApp = (appId = site.appId): void => {
      const [wanted, own] = [appId, this.#appId].map((id) => this.#inputs.withDefaults(id ?? ""));
      if (!wanted || !own || wanted === own) return;
      if (!`${wanted}${own}`.includes("${")) unsupported(`${name} is for ${quote(wanted)}, not the app under test`);
      note(`${quote(wanted)} is taken to be the app under test`);
    };
    convert({ name, value, place, block: site.block, inputs, note, requireOwnApp });
  }

  #runFlow(name: string, raw: unknown, place: Place, site: CallSite): void {
    // The variables of nested commands, and of `env`, are filled in when their turn comes.
    const { commands, env: entries, ...rest } = isRecord(raw) ? raw : { file: raw };
    const filled = { ...(this.#fill(rest, place, site) as object), commands, env: entries || null };
    const { file, env, optional, ...more } = read(name, name === "retry" ? RetrySchema : RunFlowSchema, filled);
    if (!file === !commands) throw new Refusal("invalid", `${name} takes either a file or commands`);
    if (optional)
      unsupported(`a failure inside an optional ${name} is only a warning, which a Journey has no form for`);
    if (name === "retry") this.#note(place, "retry: the commands get one attempt");
    const conditions = conditionsOf("when" in more ? more.when : undefined, this.#contextAt(place));
    if (!conditions) return;
    this.#under(conditions, { ...site, env: this.#inputs.extend(site.env, env ?? {}) }, (inner) => {
      if (file?.includes("${")) unsupported("the file of a subflow cannot depend on a variable");
      if (file) this.#runFile(this.#readFlow(resolve(dirname(site.file.path), file)), inner);
      else this.#runAll(commands as unknown[], inner);
    });
  }

  #repeat(raw: unknown, place: Place, site: CallSite): void {
    const { commands, ...rest } = isRecord(raw) ? raw : { commands: undefined };
    const loop = read("repeat", RepeatSchema, { ...(this.#fill(rest, place, site) as object), commands });
    if (loop.optional)
      unsupported("a failure inside an optional repeat is only a warning, which a Journey has no form for");
    const conditions = conditionsOf(loop.while, this.#contextAt(place));
    if (!conditions || loop.commands.length === 0) return;
    const [condition, another] = conditions;
    const { times = Number.POSITIVE_INFINITY } = loop;
    if (!condition) {
      if (loop.times === undefined) unsupported("this repeat never ends");
      for (let round = 0; round < times && this.#commands <= MAX_COMMANDS; round++)
        this.#runAll(commands as unknown[], site);
      return;
    }
    if (another) unsupported("a loop can be kept with one of visible and notVisible, not both");
    if (times > LOOP_ROUNDS)
      this.#note(place, `while: the Journey fails if the loop needs more than ${LOOP_ROUNDS} rounds`);
    const round = (done: number, outer: CallSite): void => {
      if (done >= times) return;
      this.#under(conditions, outer, (inner) => {
        if (done === LOOP_ROUNDS) {
          inner.block.expect({
            type: "element",
            locator: condition.locator,
            ...(!condition.absent && { absent: true }),
          });
          return;
        }
        this.#runAll(commands as unknown[], inner);
        round(done + 1, inner);
      });
    };
    round(0, site);
  }

  /** Runs `build` inside a group for each condition. */
  #under([when, ...rest]: When[], site: CallSite, build: (inner: CallSite) => void): void {
    if (!when) {
      build(site);
      return;
    }
    const block = new Block();
    this.#under(rest, { ...site, block }, build);
    const steps = block.finish();
    if (steps.length > 0) site.block.add({ action: "group", when, steps });
  }

  #fill(value: unknown, place: Place, { env }: CallSite): unknown {
    return mapStrings(value, (text, key) => {
      const filled = key === "label" ? text : this.#inputs.fill(text, env);
      if (!NUMBER_KEYS.includes(key) || !filled.includes("${")) return filled;
      const fixed = this.#inputs.withDefaults(filled);
      if (fixed.includes("${")) unsupported(`${key} cannot depend on a variable`);
      this.#note(place, `${key} is fixed at ${fixed}, the default of ${filled}`);
      return fixed;
    });
  }

  #contextAt(place: Place): SelectorContext {
    return { inputs: this.#inputs, note: (message) => this.#note(place, message) };
  }

  #attempt(place: Place, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof Refusal)
        this.#report({ ...(error.place ?? place), kind: error.kind, message: error.message });
      else if (error instanceof Failure) this.#report({ ...place, kind: "invalid", message: error.message });
      else throw error;
    }
  }

  #note(place: Place, message: string): void {
    this.#report({ ...place, kind: "note", message });
  }

  /** A problem of a subflow that runs twice is reported once. */
  #report(problem: Problem): void {
    this.#problems.set(JSON.stringify(problem), problem);
  }

  #isRefused(): boolean {
    return [...this.#problems.values()].some(({ kind }) => kind !== "note");
  }
}

/** A `relaunch` inherits the Journey's extras, but a later launchApp has only its own. */
function withholdExtras(steps: readonly DraftStep[]): void {
  for (const step of steps) {
    if (step.action === "relaunch") step.extras ??= {};
    withholdExtras(step.steps ?? []);
  }
}

import { basename, extname } from "node:path";
import { parseJourney } from "../schema.ts";
import { templateOf } from "../template.ts";
import { assemble } from "./assemble.ts";
import { Block } from "./block.ts";
import { COPIED_TEXT } from "./commands/keys.ts";
import { Conversion, type Workspace } from "./conversion.ts";
import { readHeader } from "./flow-file.ts";
import type { Problem } from "./problem.ts";
import { runFile } from "./walk.ts";

export interface Converted {
  /** As it is to be saved. Undefined for a refused flow. */
  journey?: object;
  /** The variables that a run must be given. */
  needs: string[];
  /** Those that it can do without. */
  reads: string[];
  appId?: string;
  /** The flows that it runs. */
  subflows: Set<string>;
  problems: Problem[];
}

/** Turns a Maestro flow, with its subflows, into a Journey, or names everything that stands in the way. */
export function convertFlow(path: string, workspace: Workspace, order?: number): Converted {
  using conversion = new Conversion(workspace);
  const { inputs, scripts, subflows } = conversion;
  let journey: object | undefined;
  let needs: string[] = [];
  let reads: string[] = [];
  conversion.attempt({ file: path, line: 1 }, () => {
    const file = workspace.readFlow(path);
    const fileName = basename(path, extname(path));
    const { name, tags, appId: ownApp } = readHeader(file);
    const builtIn = { MAESTRO_FILENAME: templateOf([fileName]), MAESTRO_SHARD_ID: "1", MAESTRO_SHARD_INDEX: "0" };
    const env = new Map([...workspace.env, ...Object.entries(builtIn)]);
    const [block, teardown] = [new Block({ ownApp }), new Block({ ownApp })];
    runFile(conversion, file, { file, callers: [], appId: undefined, env, block, loops: 0 }, teardown);
    if (conversion.problems.some(({ kind }) => kind !== "note")) return;
    const { parts, beginsAfresh } = assemble(block.finish(), teardown.finish(), scripts.needsOutput);
    if (!beginsAfresh) {
      const message = "the flow goes on from whatever is on screen, but a Journey starts the app afresh";
      conversion.note(file.placeOf(file.commands, 0), message);
    }
    const variables = inputs.declare(JSON.stringify(parts));
    const whole = {
      version: 1,
      name: name || fileName,
      ...(tags?.length && { tags }),
      ...(order && { order }),
      ...(Object.keys(variables).length > 0 && { variables }),
      ...parts,
    };
    parseJourney(whole, "the Journey");
    journey = whole;
    const fromOutside = Object.keys(variables).filter((each) => !inputs.isSetByStep(each) && each !== COPIED_TEXT);
    needs = fromOutside.filter((each) => variables[each]?.default === undefined);
    reads = fromOutside.filter((each) => variables[each]?.default === "" && !inputs.hasDefault(each));
  });
  const appId = conversion.appId && inputs.withDefaults(conversion.appId);
  return { journey, needs, reads, appId, subflows, problems: conversion.problems };
}

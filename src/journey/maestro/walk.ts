/** Goes through a flow's commands in the order in which Maestro would run them. */

import { basename, dirname, resolve } from "node:path";
import * as v from "valibot";
import { isObject } from "../../platform/exact-json.ts";
import { nearest, quote, shorten } from "../../platform/text.ts";
import { placeholder } from "../template.ts";
import type { Block } from "./block.ts";
import { repeat, under } from "./branches.ts";
import { noteOptional } from "./call.ts";
import { COMMANDS } from "./commands/index.ts";
import { ConditionSchema, conditionsOf } from "./condition.ts";
import type { CallSite, Conversion } from "./conversion.ts";
import { type FlowFile, readHeader } from "./flow-file.ts";
import { type Place, Refusal, unsupported } from "./problem.ts";
import { plainText } from "./scope.ts";
import { options, read, Text, TextMap } from "./values.ts";

/** Bounds what subflows and repeats can multiply a small file into. */
const MAX_COMMANDS = 10_000;
const MAX_CALL_DEPTH = 50;

const Commands = v.optional(v.array(v.unknown()));
const RunFlowSchema = options({ file: Text, commands: Commands, env: TextMap, when: ConditionSchema });
const RetrySchema = options({ file: Text, commands: Commands, env: TextMap, maxRetries: Text });
const RunScriptSchema = options({ file: v.string(), env: TextMap, when: ConditionSchema });

/** `teardown` takes the flow's `onFlowComplete`, if that is only scripts. */
export function runFile(conversion: Conversion, file: FlowFile, caller: CallSite, teardown?: Block): void {
  const { header } = file;
  if (caller.callers.includes(file.path)) unsupported(`${basename(file.path)} runs itself`);
  for (const { place, message } of file.notes) conversion.note(place, message);
  const site: CallSite = { ...caller, file, callers: [...caller.callers, file.path] };
  const headerPlace = file.placeOf(header, header.env ? "env" : "appId");
  conversion.attempt(headerPlace, () => {
    const { appId, env } = readHeader(file);
    site.env = conversion.contextAt(headerPlace, site).filler.extend(env);
    if (header.url && caller.callers.length === 0) unsupported("a flow with a url tests a web page");
    // An app's name cannot come from a script, and the config gives it anyway.
    const { inputs } = conversion;
    const { filler } = conversion.contextAt(headerPlace, site);
    site.appId = appId && filler.text(appId, (source) => inputs.lookUp(source, site.env) ?? placeholder("APP_ID"));
    if (caller.callers.length === 0) conversion.appId = site.appId;
  });
  const hook = (name: string, run: (commands: unknown[], place: Place) => void): void =>
    conversion.attempt(file.placeOf(header, name), () => {
      const { commands } = read(name, v.object({ commands: Commands }), { commands: header[name] || null });
      if (commands?.length) run(header[name] as unknown[], file.placeOf(header, name));
    });
  hook("onFlowStart", (commands) => runAll(conversion, commands, site));
  runAll(conversion, file.commands, site);
  hook("onFlowComplete", (commands, place) => {
    if (teardown && commands.every(isPlainScript)) {
      // It also runs after a failure, at any point of the flow.
      conversion.scripts.inBranch(() => runAll(conversion, commands, { ...site, block: teardown }), { repeats: true });
      return;
    }
    conversion.note(place, "onFlowComplete: its commands follow the flow's, and do not run after a failure");
    runAll(conversion, commands, site);
  });
}

function isPlainScript(command: unknown): boolean {
  if (!isObject(command)) return false;
  return (
    "evalScript" in command || ("runScript" in command && !(isObject(command.runScript) && command.runScript.when))
  );
}

export function runAll(conversion: Conversion, commands: unknown[], site: CallSite): void {
  if (conversion.depth >= MAX_CALL_DEPTH) unsupported(`commands are nested more than ${MAX_CALL_DEPTH} deep`);
  conversion.depth++;
  for (const [at, command] of commands.entries()) {
    if (conversion.commands > MAX_COMMANDS) break;
    const place = site.file.placeOf(commands, at);
    conversion.attempt(place, () => run(conversion, command, place, site));
  }
  conversion.depth--;
}

function run(conversion: Conversion, command: unknown, place: Place, site: CallSite): void {
  if (++conversion.commands > MAX_COMMANDS) unsupported(`the flow expands to more than ${MAX_COMMANDS} commands`);
  const [[key, given] = [], second] = isObject(command) ? Object.entries(command) : [[command, null] as const];
  if (typeof key !== "string" || second) throw new Refusal("invalid", "a command is a word, or a map with one key");
  const [name, raw] = key === "action" && typeof given === "string" ? [given, null] : [key, given];
  if (name === "runFlow" || name === "retry") runFlow(conversion, name, raw, place, site);
  else if (name === "repeat")
    repeat(conversion, raw, place, site, (commands, inner) => runAll(conversion, commands, inner));
  else if (name === "runScript") runScript(conversion, raw, place, site);
  else if (name === "evalScript" || name === "assertTrue") runExpression(conversion, name, raw, place, site);
  else runSimple(conversion, name, raw, place, site);
}

function pathOf(written: string, conversion: Conversion, { file }: CallSite): string {
  const path =
    plainText(conversion.inputs.withDefaults(written)) ?? unsupported("a file's path cannot depend on a variable");
  return resolve(dirname(file.path), path);
}

function runSimple(conversion: Conversion, name: string, raw: unknown, place: Place, site: CallSite): void {
  const convert = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!convert) {
    if (name.endsWith("WithAI")) unsupported(`${name} asks a model, which TapHound never does`);
    const meant = nearest(name, Object.keys(COMMANDS));
    throw new Refusal(
      "invalid",
      `Maestro has no command ${quote(shorten(name, 60))}${meant ? ` (did you mean ${meant}?)` : ""}`,
    );
  }
  const { inputs, scripts, switches, workspace } = conversion;
  const context = conversion.contextAt(place, site);
  // In a subflow, a command that names no app is for the subflow's own `appId`.
  const otherApp = (appId = site.appId): string | undefined => {
    const [wanted, own] = [appId, conversion.appId].map((id) => inputs.withDefaults(id ?? ""));
    const isSystemApp = /^com\.(android|google\.android|apple)\./.test(wanted ?? "");
    // A header's `appId` is only a default, so the first app that the flow starts or stops is the one that it tests.
    const isFirst = !conversion.hasNamedApp && !isSystemApp;
    if (isFirst) [conversion.appId, conversion.hasNamedApp] = [appId || conversion.appId, true];
    if (isFirst || !wanted || !own || wanted === own) return undefined;
    if (!`${wanted}${own}`.includes("${") || isSystemApp) return wanted;
    context.note(`${quote(wanted)} is taken to be the app under test`);
    return undefined;
  };
  const copyFile = (path: string): string => workspace.copyOf(pathOf(path, conversion, site));
  const value = context.filler.value(raw, name === "setOrientation" ? "orientation" : "");
  convert({ ...context, name, value, place, scripts, switches, screen: workspace.screen, otherApp, copyFile });
}

function withEnv(
  conversion: Conversion,
  env: Record<string, string> | undefined,
  place: Place,
  site: CallSite,
): CallSite {
  return { ...site, env: conversion.contextAt(place, site).filler.extend(env) };
}

function runFlow(conversion: Conversion, name: string, raw: unknown, place: Place, site: CallSite): void {
  const context = conversion.contextAt(place, site);
  const { file, env, optional, ...more } = read(name, name === "retry" ? RetrySchema : RunFlowSchema, raw, "file");
  // The places of nested commands are found by the list as it was written.
  const commands = more.commands && (raw as { commands: unknown[] }).commands;
  if (!file === !commands) throw new Refusal("invalid", `${name} takes either a file or commands`);
  if (name === "retry") context.note("retry: the commands get one attempt");
  const conditions = conditionsOf("when" in more ? more.when : undefined, context.filler, context);
  if (!conditions) return;
  noteOptional({ name, note: context.note }, optional);
  under(conversion, conditions, place, site, (outer) => {
    const inner = withEnv(conversion, env, place, outer);
    const path = file && pathOf(context.filler.text(file), conversion, site);
    if (path) conversion.subflows.add(path);
    if (path) runFile(conversion, conversion.workspace.readFlow(path), inner);
    else runAll(conversion, commands as unknown[], inner);
  });
}

function runScript(conversion: Conversion, raw: unknown, place: Place, site: CallSite): void {
  const context = conversion.contextAt(place, site);
  const { file, env, when } = read("runScript", RunScriptSchema, raw, "file");
  const conditions = conditionsOf(when, context.filler, context);
  if (!conditions) return;
  const { workspace, scripts } = conversion;
  const path = pathOf(context.filler.text(file), conversion, site);
  under(conversion, conditions, place, site, (outer) => {
    const inner = withEnv(conversion, env, place, outer);
    const copy = (): string => workspace.copyOf(path);
    scripts.run(workspace.readScript(path), conversion.contextAt(place, inner), {
      label: file,
      copy,
      isPrivate: workspace.isPrivate(path),
    });
  });
}

function runExpression(conversion: Conversion, name: string, raw: unknown, place: Place, site: CallSite): void {
  const context = conversion.contextAt(place, site);
  const { filler, note } = context;
  const key = name === "assertTrue" ? "condition" : "script";
  const { [key]: given = "", optional } = read(name, options({ [key]: Text }), raw, key) as Record<string, unknown>;
  const text = String(given);
  if (name === "evalScript") {
    filler.run(text);
  } else if (optional) {
    note("an optional assertTrue cannot fail, so it is left out");
  } else {
    conversion.scripts.assert(filler.expression(text) ?? String(filler.truth(text)), context);
  }
}

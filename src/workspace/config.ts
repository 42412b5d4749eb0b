import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as v from "valibot";
import { BACKEND_CHOICES, type BackendChoice } from "../device/backends/index.ts";
import { Failure } from "../platform/failure.ts";
import {
  ActivityNameSchema,
  EDITOR_KEYS,
  MillisecondsSchema,
  PositiveSchema,
  QualifiedNameSchema,
  TextSchema,
} from "../platform/fields.ts";
import { isInside } from "../platform/files.ts";
import type { Env } from "../platform/runtime.ts";
import { strict, validate } from "../platform/validate.ts";
import { readJson } from "./json-file.ts";
import { ensureBuildFolder, refuseOldLayout, resolveProject, WORKSPACE } from "./layout.ts";

const DEFAULT_LAUNCH_TIMEOUT_MS = 60_000;

export const ConfigSchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(1),
  run: strict({
    packageName: QualifiedNameSchema,
    activity: v.optional(ActivityNameSchema),
    // A default here would change the hash of every config that a stored session is bound to.
    launchTimeoutMs: v.optional(MillisecondsSchema),
  }),
  idle: v.optional(
    strict({
      strategy: v.optional(v.picklist(["hybrid", "layoutDiff", "structural", "frameStats"]), "hybrid"),
      pollIntervalMs: v.optional(MillisecondsSchema, 100),
      stablePolls: v.optional(PositiveSchema, 3),
      timeoutMs: v.optional(MillisecondsSchema, 15_000),
    }),
    {},
  ),
  ui: v.optional(
    strict({
      backend: v.optional(v.picklist(BACKEND_CHOICES)),
      snapshotTimeoutMs: v.optional(MillisecondsSchema),
      cacheEnabled: v.optional(v.boolean()),
      appiumUrl: v.optional(v.pipe(v.string(), v.url("must be an address such as http://127.0.0.1:4723"))),
    }),
  ),
  /** Words that make a click need confirmation in generation, beside the built-in ones. */
  riskyWords: v.optional(v.array(TextSchema)),
  /** False takes no picture of each step. The report then draws the screens from their trees. */
  stepPictures: v.optional(v.boolean()),
  artifactsDir: v.optional(TextSchema, WORKSPACE.runs),
});

export type Config = Omit<v.InferOutput<typeof ConfigSchema>, "$schema">;

/** The flags that say which project to use and override its config. */
export interface ProjectFlags {
  project?: string;
  config?: string;
  package?: string;
  activity?: string;
  backend?: BackendChoice;
  reports?: string;
}

export interface Project {
  root: string;
  configPath: string;
  /** With defaults filled in and `--package` and `--activity` applied: what a session's `configHash` covers. */
  config: Config;
  packageName: string;
  /** A full class name; undefined leaves the choice to the device's launcher entry. */
  launchActivity: string | undefined;
  backend: BackendChoice;
  reportsDir: string;
}

export function loadProject(
  flags: ProjectFlags,
  context: { cwd: string; env: Env },
  { hasPackageFlag = true } = {},
): Project {
  const root = resolveProject(context.cwd, flags.project);
  const configPath = resolve(root, flags.config ?? WORKSPACE.config);
  const config = readConfig(configPath, flags, hasPackageFlag);
  const packageName = flags.package ?? config.run.packageName;
  const activity = flags.activity ?? config.run.activity;
  return {
    root,
    configPath,
    config: { ...config, run: { ...config.run, packageName, ...(activity && { activity }) } },
    packageName,
    launchActivity: activity && fullActivityName(packageName, activity),
    backend: chooseBackend(flags.backend, context.env, config),
    reportsDir: reportsDirOf(root, flags.reports ?? config.artifactsDir),
  };
}

export function launchTimeoutOf({ run, idle }: Config): number {
  return run.launchTimeoutMs ?? Math.max(DEFAULT_LAUNCH_TIMEOUT_MS, idle.timeoutMs);
}

export function fullActivityName(packageName: string, activity: string): string {
  return activity.startsWith(".") ? packageName + activity : activity;
}

export function chooseBackend(flag: BackendChoice | undefined, env: Env, config?: Config): BackendChoice {
  if (flag) return flag;
  if (env.TAPHOUND_BACKEND) return validate(v.picklist(BACKEND_CHOICES), env.TAPHOUND_BACKEND, "TAPHOUND_BACKEND");
  return config?.ui?.backend ?? "auto";
}

export function parseConfig(value: unknown, source: string): Config {
  const { $schema: _, ...config } = validate(ConfigSchema, value, source);
  return config;
}

function readConfig(path: string, flags: ProjectFlags, hasPackageFlag: boolean): Config {
  if (flags.config || existsSync(path)) return parseConfig(readJson(path), path);
  if (flags.package) return defaultConfig(flags.package);
  throw new Failure("CONFIG_INVALID", `There is no config at ${path}.`, {
    hint: `Run \`taphound context generate\` to write it${hasPackageFlag ? ", or pass --package com.example.app" : ""}.`,
  });
}

export function reportsDirOf(root: string, path: string): string {
  const folder = resolve(root, path);
  if (isInside(resolve(root, WORKSPACE.root), folder) && !isInside(resolve(root, WORKSPACE.build), folder)) {
    throw new Failure(
      "CONFIG_INVALID",
      `The reports folder ${path} is inside ${WORKSPACE.root} but not under build/.`,
      {
        hint: `Use ${WORKSPACE.runs}, or a folder outside ${WORKSPACE.root}.`,
      },
    );
  }
  return folder;
}

/** Readies the workspace for a run's output. A project that keeps its reports elsewhere gets no folder from us. */
export function prepareReports({ root, reportsDir }: Pick<Project, "root" | "reportsDir">): void {
  refuseOldLayout(root);
  if (isInside(resolve(root, WORKSPACE.build), reportsDir)) ensureBuildFolder(root);
}

/** Whether the project has a config, or the flags name one. */
export function hasConfig(root: string, { config }: Pick<ProjectFlags, "config">): boolean {
  return config !== undefined || existsSync(resolve(root, WORKSPACE.config));
}

/** For commands that can do without a config: undefined when there is none and no flag stands in for it. */
export function loadProjectIfAny(flags: ProjectFlags, context: { cwd: string; env: Env }): Project | undefined {
  const found = flags.package || hasConfig(resolveProject(context.cwd, flags.project), flags);
  return found ? loadProject(flags, context) : undefined;
}

export function defaultConfig(packageName: string): Config {
  return parseConfig({ version: 1, run: { packageName } }, "--package");
}

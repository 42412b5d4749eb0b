import type * as v from "valibot";
import type { Answer, CommandContext } from "../platform/command-context.ts";
import type { Env } from "../platform/runtime.ts";
import type { Trouble } from "./envelope.ts";
import type { BackendSpec, InputSchema, Requirement, SideEffect } from "./registry/manifest-schema.ts";

export type Input = Record<string, unknown>;

/** The part of a command's context that the harness uses; it hands the whole on to TapHound's own commands. */
export interface Host extends CommandContext {
  catalogue: readonly OwnCommand[];
}

export type { Answer };

/** A command of the catalogue, which lies above this folder and so arrives as data. */
export interface OwnCommand {
  name: string;
  summary: string;
  input: v.StrictObjectSchema<v.ObjectEntries, undefined>;
  examples: readonly string[];
  sideEffect: SideEffect;
  envelope?: boolean;
  cliOnly?: boolean;
  run(input: Input, host: Host): Promise<Answer>;
  image?(answer: Answer): string | undefined;
}

interface Described {
  /** `<prefix>.<name>`. */
  id: string;
  name: string;
  summary: string;
  tool: string;
  sideEffect: SideEffect;
  readonly inputSchema: InputSchema;
  examples: readonly unknown[];
}

export interface OwnCapability extends Described {
  command: OwnCommand;
}

export interface DeclaredCapability extends Described {
  backend: BackendSpec;
  /** The tool's requirements and its own. */
  requires: Requirement[];
  /** The absolute paths that its templates can name: `tool_dir` and the manifest's `folders`. */
  folders: Record<string, string>;
}

export type Capability = OwnCapability | DeclaredCapability;

export interface Tool {
  name: string;
  displayName: string;
  category: string;
  description: string;
  /** The manifest's file, for a project's tool. */
  file?: string;
  capabilities: Capability[];
}

/** Where a capability runs, and what can stop it. */
export interface Workplace {
  root: string;
  env: Env;
  signal: AbortSignal;
}

/** What a capability gave, before it is bundled. */
export interface Outcome {
  /** A JSON value, or text. */
  output: unknown;
  /** The output as the program printed it, where that is the artifact. */
  text?: string;
  stderr?: string;
  warnings?: string[];
  nextActions?: string[];
  trouble?: Trouble;
}

import type { Buffer } from "node:buffer";
import type { Command, SideEffect } from "../platform/command.ts";
import type { Env } from "../platform/runtime.ts";
import type { FailedEnvelope } from "./envelope.ts";
import type { BackendSpec, InputSchema, Requirement } from "./registry/manifest-schema.ts";
import type { Pins } from "./registry/pinned-scripts.ts";

export type Input = Record<string, unknown>;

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
  command: Command;
}

export interface DeclaredCapability extends Described {
  backend: BackendSpec;
  /** The tool's requirements and its own. */
  requires: Requirement[];
  /** The absolute paths that its templates can name: `tool_dir` and the manifest's `folders`. */
  folders: Record<string, string>;
  /** Its scripts as a server saw them at its start. It runs only while they are so. */
  pins?: Pins;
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
  /** A JSON value, or text. Undefined when the program printed other bytes. */
  output: unknown;
  /** The output as the program printed it, where that is the artifact. */
  printed?: Buffer;
  stderr?: Buffer;
  warnings?: string[];
  nextActions?: string[];
  failed?: FailedEnvelope;
}

import { type ExitCode, type FailureCode, toFailure } from "../platform/failure.ts";

/** The envelope's own names for failures. Any other code takes its name from its exit code. */
const ERROR_TYPES = {
  TOOL_FAILED: "backend_failed",
  TOOL_TIMEOUT: "backend_timeout",
  TOOL_OUTPUT_INVALID: "invalid_backend_output",
  CONFIG_INVALID: "invalid_input",
  TOOL_SPEC_INVALID: "invalid_backend_spec",
  UNKNOWN_TOOL: "unknown_tool",
  UNKNOWN_CAPABILITY: "unknown_capability",
  SIDE_EFFECT_NOT_ALLOWED: "unsafe_side_effect",
  ENVIRONMENT_MISSING_TOOL: "missing_dependency",
} as const satisfies Partial<Record<FailureCode, string>>;

type ErrorType = (typeof ERROR_TYPES)[keyof typeof ERROR_TYPES];

export interface EnvelopeError {
  type: ErrorType;
  message: string;
  fix: string;
  /** Absent when a command ended with a bad exit code and named no failure. */
  code?: FailureCode;
}

export interface Artifact {
  kind: string;
  path: string;
  role?: string;
  id?: string;
  label?: string;
}

export interface Extras {
  artifacts: Artifact[];
  warnings: string[];
  next_actions: string[];
}

export interface Envelope<Data = Record<string, unknown>> extends Partial<Extras> {
  ok: boolean;
  exitCode: ExitCode;
  /** A failure has it too, when the work got far enough to have a result. */
  data?: Data;
  error?: EnvelopeError;
}

export interface FailedEnvelope {
  ok: false;
  exitCode: ExitCode;
  error: EnvelopeError;
}

export function errorTypeOf(exitCode: ExitCode, code?: FailureCode): ErrorType {
  const named: Partial<Record<FailureCode, ErrorType>> = ERROR_TYPES;
  const byExitCode = exitCode === 2 ? "invalid_input" : exitCode === 3 ? "missing_dependency" : "backend_failed";
  return (code && named[code]) ?? byExitCode;
}

export function okEnvelope<Data>(data: Data, extras: Partial<Extras> = {}): Envelope<Data> {
  const { artifacts = [], warnings = [], next_actions = [] } = extras;
  return { ok: true, exitCode: 0, data, artifacts, warnings, next_actions };
}

export function failureEnvelope(thrown: unknown): FailedEnvelope {
  const { exitCode, code, message, hint } = toFailure(thrown);
  return { ok: false, exitCode, error: { type: errorTypeOf(exitCode, code), message, fix: hint, code } };
}

import { type ExitCode, FAILURES, type FailureCode } from "./failure-codes.ts";

export type { ExitCode, FailureCode };

export interface FailureData {
  code: FailureCode;
  message: string;
  hint: string;
  details?: Record<string, unknown>;
}

/** A failure with a known cause. The hint defaults to the fix in the table of codes. */
export class Failure extends Error {
  readonly code: FailureCode;
  readonly hint: string;
  readonly details: Record<string, unknown> | undefined;

  constructor(code: FailureCode, message: string, extra: { hint?: string; details?: Record<string, unknown> } = {}) {
    super(message);
    this.code = code;
    this.hint = extra.hint ?? FAILURES[code][2];
    this.details = extra.details;
  }

  get exitCode(): ExitCode {
    return exitCodeOf(this.code);
  }

  toJSON(): FailureData {
    return {
      code: this.code,
      message: this.message,
      hint: this.hint,
      ...(this.details && { details: this.details }),
    };
  }
}

export function exitCodeOf(code: FailureCode): ExitCode {
  return FAILURES[code][0];
}

/** Gives anything thrown a code: an abort is an interruption, a system call's error is I/O, the rest is our bug. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error)) return new Failure("INTERNAL_ERROR", String(error));
  if (error.name === "AbortError") return new Failure("INTERRUPTED", "Interrupted.");
  if ("syscall" in error) return new Failure("IO_ERROR", error.message);
  return new Failure("INTERNAL_ERROR", error.message, {
    details: { stack: error.stack },
  });
}

/** What `work` gives, or the Failure that it throws. Any other error is a bug, and goes on up. */
export function orFailure<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** As `orFailure`, for a caller that has no use for the cause. */
export function unlessFailure<T>(work: () => T): T | undefined {
  const result = orFailure(work);
  return result instanceof Failure ? undefined : result;
}

export interface ErrorAnswer {
  status: "error";
  exitCode: ExitCode;
  failure: FailureData;
}

/** What a command answers when it throws. */
export function errorAnswer(error: unknown): ErrorAnswer {
  const failure = toFailure(error);
  return { status: "error", exitCode: failure.exitCode, failure: failure.toJSON() };
}

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

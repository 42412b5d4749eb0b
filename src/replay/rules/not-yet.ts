import { Failure, type FailureCode } from "../../platform/failure.ts";
import { seconds } from "../../platform/time.ts";
import type { Candidate } from "../../screen/suggest.ts";

const KEPT_REASONS = 8;

interface Extra {
  /** What is awaited has come, and only has to prove that it stays. */
  confirming?: boolean;
  /** The rule needs the timeline's `keyboardRequested`. */
  asksKeyboard?: boolean;
  /** It cannot come right any more, so the wait fails at once. */
  isFinal?: boolean;
  hint?: string;
  /** Worked out only if the wait fails. */
  candidates?(): Candidate[];
  details?: Record<string, unknown>;
}

/** Why a wait goes on. If time runs out, it reads "Waited 15 s for `wanted`: `seen`." */
export class NotYet {
  readonly code: FailureCode;
  readonly wanted: string;
  readonly seen: string;
  readonly extra: Extra;

  constructor(code: FailureCode, wanted: string, seen: string, extra: Extra = {}) {
    this.code = code;
    this.wanted = wanted;
    this.seen = seen;
    this.extra = extra;
  }
}

/** What a wait has seen, oldest first, with repeats folded. */
export type Reasons = readonly { seen: string; times: number }[];

export function withReason(reasons: Reasons, { seen }: NotYet): Reasons {
  const last = reasons.at(-1);
  if (last?.seen === seen) return [...reasons.slice(0, -1), { seen, times: last.times + 1 }];
  return [...reasons.slice(1 - KEPT_REASONS), { seen, times: 1 }];
}

export function timedOut({ code, wanted, seen, extra }: NotYet, waitedMs: number, reasons: Reasons): Failure {
  return new Failure(code, `Waited ${seconds(waitedMs)} for ${wanted}: ${seen}.`, {
    hint: extra.hint,
    details: {
      seen: reasons.map(({ seen, times }) => (times > 1 ? `${times} × ${seen}` : seen)),
      ...(extra.candidates && { candidates: extra.candidates() }),
      ...extra.details,
    },
  });
}

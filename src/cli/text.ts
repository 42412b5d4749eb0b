import type { Answer } from "../platform/command-context.ts";
import type { Failure } from "../platform/failure.ts";

/** An answer's fields, one a line, for a command that has no `render`. */
export function fieldsText({ exitCode: _, ...fields }: Answer): string {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`)
    .join("\n");
}

export function failureText({ code, message, hint, details }: Failure): string {
  return [`${code}: ${message}`, hint, details?.stack].filter(Boolean).join("\n  ");
}

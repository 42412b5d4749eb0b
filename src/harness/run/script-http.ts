/** Maestro's `http`, which is a sandboxed script's only way out. */
import * as v from "valibot";
import { validate } from "../../platform/validate.ts";

const MAX_BODY_BYTES = 16 * 1024 * 1024;

const RequestSchema = v.object({
  method: v.string(),
  // The runtime's `fetch` would read a file: address too.
  url: v.pipe(v.string(), v.regex(/^https?:\/\//i, "must begin with http:// or https://")),
  headers: v.record(v.string(), v.string()),
  body: v.optional(v.string()),
  multipartForm: v.optional(
    v.record(v.string(), v.union([v.string(), v.number(), v.boolean()], "must be text; a script can read no file")),
  ),
});

export type HttpRequest = v.InferOutput<typeof RequestSchema>;

export interface HttpResponse {
  ok: boolean;
  status: number;
  body: string;
  headers: Record<string, string>;
}

export function parseRequest(given: unknown): HttpRequest {
  return validate(RequestSchema, given, "http");
}

export async function sendRequest(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  const { url, method, headers, body, multipartForm } = request;
  const form = multipartForm && new FormData();
  for (const [name, value] of Object.entries(multipartForm ?? {})) form?.append(name, String(value));
  // As bytes, since Maestro sends no Content-Type of its own.
  const response = await fetch(url, { method, headers, body: form ?? (body && Buffer.from(body)), signal });
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) throw new Error(`http: the answer is over ${MAX_BODY_BYTES} bytes`);
    chunks.push(chunk);
  }
  const { ok, status } = response;
  return { ok, status, body: Buffer.concat(chunks).toString(), headers: Object.fromEntries(response.headers) };
}

/** Maestro's `http`, which is a sandboxed script's only way out. */
import * as v from "valibot";
import { validate } from "../../platform/validate.ts";

const MAX_BODY_BYTES = 16 * 1024 * 1024;
const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;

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

/** `allow` throws unless a request may be sent. It is asked about each redirect too, so `fetch` must not follow them. */
export async function sendRequest(
  first: HttpRequest,
  allow: (request: HttpRequest) => Promise<void>,
  signal: AbortSignal,
): Promise<HttpResponse> {
  for (let request = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    await allow(request);
    const { url, method, headers, body, multipartForm } = request;
    const form = multipartForm && new FormData();
    for (const [name, value] of Object.entries(multipartForm ?? {})) form?.append(name, String(value));
    // As bytes, since Maestro sends no Content-Type of its own.
    const content = form ?? (body && Buffer.from(body));
    const response = await fetch(url, { method, headers, body: content, signal, redirect: "manual" });
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location) return readResponse(response);
    await response.body?.cancel();
    request = redirected(request, response.status, new URL(location, url));
  }
  throw new Error(`http: more than ${MAX_REDIRECTS} redirects`);
}

/** Only 307 and 308 keep the method and the body, and credentials never go on to another host. */
function redirected(request: HttpRequest, status: number, to: URL): HttpRequest {
  const isResent = status >= 307 || request.method === "HEAD";
  const isDropped = (name: string): boolean =>
    (!isResent && /^content-/i.test(name)) ||
    (to.origin !== new URL(request.url).origin && /^(authorization|cookie|host)$/i.test(name));
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !isDropped(name)));
  return parseRequest({ ...(isResent ? request : { method: "GET" }), url: to.href, headers });
}

async function readResponse(response: Response): Promise<HttpResponse> {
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

// The lines of driver/README.md, as far as the host uses them.

const PREFIX = "@taphound ";

/** What the driver knew during one look. Times are the device's uptime. */
export interface Look {
  from: number;
  until: number;
  /** The last request that had been carried out when it began. */
  after: number;
  activity: string | null;
  /** The class that an alias stands for. */
  target?: string;
  keyguard: boolean | null;
  pids: number[] | null;
  width?: number;
  height?: number;
  tree?: number;
  xml?: string;
  problem?: "no-window" | "changing" | "hung" | "too-large" | "failed";
  message?: string;
}

export interface Greeting {
  api: number;
  pid: number;
  waitsForTransitions: boolean;
}

/** A node of a tree that the driver has sent. */
export interface NodeName {
  tree: number;
  node: number;
  anyText?: boolean;
}

/** Milliseconds since the finger went down, and where it is then. A second finger's x and y may follow. */
export type TouchPoint = [ms: number, x: number, y: number, ...second: number[]];

type Outcome<Why, More = object> = ({ done: true } & More) | { done: false; why: Why };

export type WhyWithheld = "transition" | "forgotten" | "gone" | "moved" | "changed" | "covered";

/** Each request's fields, and those of its answer. */
export interface Requests {
  hello: [object, Greeting];
  read: [{ package?: string }, Look];
  watch: [{ package?: string; everyMs: number; restMs: number; beatMs: number; forMs: number }, object];
  mark: [object, object];
  touch: [
    { strokes: TouchPoint[][]; gapMs?: number; lookFromMs?: number; target?: NodeName; waitMs: number },
    Outcome<WhyWithheld, { times: [down: number, up: number][] }>,
  ];
  keys: [{ codes: readonly number[] }, object];
  type: [{ text: string }, object];
  setText: [{ text: string; target?: NodeName }, Outcome<string>];
  screenshot: [
    { waitMs: number; maxSide?: number; format?: "jpeg" },
    { data: string; from: number; inTransition: boolean },
  ];
}

export type Op = keyof Requests;

export interface Refusal {
  ok: false;
  error: "bad-request" | "denied" | "refused" | "hung" | "failed";
  message: string;
}

/** `at` is when the request arrived. */
export type Answer<O extends Op = Op> = { id: number; at: number } & (({ ok: true } & Requests[O][1]) | Refusal);

export type DriverEvent =
  | ({ event: "look" } & Look)
  | ({ event: "same" } & Pick<Look, "from" | "until" | "after">)
  | { event: "fatal"; error: "taken" | "failed"; message: string }
  | { event: "toast"; package: string; text: string }
  | { event: "ready" | "idle" };

/** Windows reads adb's stdin as text, where some bytes mean something. So a request is all printable ASCII. */
export function requestLine(request: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(request).replace(/[^ -~]/g, escaped)}\n`;
}

/** Undefined for a vendor's noise, and for a line that the driver's death cut short. */
export function parseLine(line: string): Answer | DriverEvent | undefined {
  const start = line.indexOf(PREFIX);
  try {
    const value = start < 0 ? undefined : JSON.parse(line.slice(start + PREFIX.length));
    return value?.id === undefined && value?.event === undefined ? undefined : value;
  } catch {
    return undefined;
  }
}

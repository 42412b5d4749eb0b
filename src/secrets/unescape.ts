/** One character as a URL, a JSON string, a regular expression or XML escapes it. */
const ESCAPE = new RegExp(
  [
    "%(?:[0-7][\\da-f]|[cd][\\da-f]%[89ab][\\da-f]|e[\\da-f](?:%[89ab][\\da-f]){2}|f[0-4](?:%[89ab][\\da-f]){3})",
    "\\\\(?:u[\\da-f]{4}|u\\{[\\da-f]{1,6}\\}|x[\\da-f]{2}|[bfnrt\"'/\\\\^$.*+?()[\\]{}|-])",
    "&(?:#\\d{1,7}|#x[\\da-f]{1,6}|amp|lt|gt|quot|apos);",
  ].join("|"),
  "gi",
);

const NAMED: Record<string, string> = {
  ...{ "\\b": "\b", "\\f": "\f", "\\n": "\n", "\\r": "\r", "\\t": "\t" },
  ...{ "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" },
};

/** A link inside JSON inside JSON is escaped three times. */
const MAX_LEVELS = 3;

/** A text with its escapes undone some number of times. */
export interface View {
  text: string;
  /** Where a position of `text` lies in the original. */
  sourceOf(position: number): number;
}

/**
 * The text as it stands, then with one more level of escapes undone each time. Encoders disagree on which characters
 * they escape (Gson escapes `&`, org.json `/`), so reading the text is surer than listing how a value may be written.
 */
export function* viewsOf(text: string): Generator<View> {
  let view: View | undefined = { text, sourceOf: (position) => position };
  for (let level = 0; view; level++) {
    yield view;
    view = level < MAX_LEVELS ? unescaped(view) : undefined;
  }
}

function unescaped({ text: source, sourceOf }: View): View | undefined {
  // For each escape, where it ends in the new text, and how much shorter that text is by then.
  const [ends, losses]: [number[], number[]] = [[], []];
  let lost = 0;
  const text = source.replace(ESCAPE, (written: string, at: number) => {
    const character = characterOf(written);
    if (character === undefined) return written;
    ends.push(at - lost + character.length);
    lost += written.length - character.length;
    losses.push(lost);
    return character;
  });
  if (lost === 0) return undefined;
  return { text, sourceOf: (position) => sourceOf(position + (losses[countUpTo(ends, position) - 1] ?? 0)) };
}

function characterOf(written: string): string | undefined {
  if (written.length === 2) return NAMED[written] ?? (/[A-Z]/.test(written) ? undefined : written[1]);
  if (written[0] === "&" && written[1] !== "#") return NAMED[written];
  try {
    if (written[0] === "%") return decodeURIComponent(written);
    const isDecimal = written[0] === "&" && written[2] !== "x" && written[2] !== "X";
    const digits = written.slice(written[0] === "&" ? (isDecimal ? 2 : 3) : written[2] === "{" ? 3 : 2);
    return String.fromCodePoint(Number.parseInt(digits, isDecimal ? 10 : 16));
  } catch {
    // It has the shape of an escape, but stands for no character.
    return undefined;
  }
}

/** How many of the ascending numbers are at most `limit`. */
function countUpTo(numbers: readonly number[], limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

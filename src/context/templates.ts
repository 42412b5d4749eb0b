/** The computed part of an id or a text: `*`, Android's `%1$d`, and the `{name}`, `{{name}}` or `$name` of translations. */
const PLACEHOLDER = /\*|%(?:\d+\$)?[-+,#0]?\d*(?:\.\d+)?[a-z@]|[%$]?\{\{?[^{}]*\}\}?|\$[A-Za-z_]\w*/;

/** The fixed pieces between a template's placeholders. A text without any is one piece. */
export function piecesOf(template: string): string[] {
  return template.split(PLACEHOLDER);
}

/** Whether filling in a template can give the text. One with hardly any letters of its own fits nothing. */
export function fits(pieces: readonly string[], text: string): boolean {
  const [first = "", ...rest] = pieces;
  const last = rest.pop();
  if (last === undefined) return first === text;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - last.length && /\p{L}{3}/u.test(pieces.join(" "));
}

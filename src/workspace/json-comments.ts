import { getNodeValue, type Node, parseTree, visit } from "jsonc-parser";

/** A property or an item of a list, which a comment can be about. */
interface Place {
  offset: number;
  /** The same in two versions of a file, even if a list's items have moved. */
  key: string;
  parent?: Place;
}

const ITEM_IDS = ["path", "id", "name"];

export function hasComments(text: string): boolean {
  return commentsIn(text).length > 0;
}

/**
 * `text` with the comments of `earlier`, each above the line that it was about. If that line has gone, the comment
 * moves up to what held it. `text` must have one property or item a line.
 */
export function withCommentsOf(earlier: string, text: string): string {
  const comments = commentsIn(earlier);
  if (comments.length === 0) return text;
  const oldPlaces = placesIn(earlier);
  const offsets = new Map(placesIn(text).map(({ key, offset }) => [key, offset]));
  let next = 0;
  const placed = comments.map(({ offset, length, lineStart }) => {
    while ((oldPlaces[next]?.offset ?? Infinity) < offset) next++;
    const before = oldPlaces[next - 1];
    let place = before && before.offset >= lineStart ? before : oldPlaces[next];
    while (place && !offsets.has(place.key)) place = place.parent;
    return { at: offsets.get(place?.key ?? "end") ?? text.length, comment: earlier.slice(offset, offset + length) };
  });
  let result = "";
  let done = 0;
  for (const { at, comment } of placed.sort((a, b) => a.at - b.at)) {
    const indent = text.slice(text.lastIndexOf("\n", at - 1) + 1, at);
    result += `${text.slice(done, at)}${comment.replaceAll("\r\n", "\n")}\n${indent}`;
    done = at;
  }
  return result + text.slice(done);
}

function commentsIn(text: string): { offset: number; length: number; lineStart: number }[] {
  const comments: ReturnType<typeof commentsIn> = [];
  if (!/\/[/*]/.test(text)) return comments;
  const onComment = (offset: number, length: number, _line: number, column: number): void =>
    void comments.push({ offset, length, lineStart: offset - column });
  visit(text, { onComment }, { allowTrailingComma: true });
  return comments;
}

/** In the order of the text. */
function placesIn(text: string): Place[] {
  const places: Place[] = [];
  const add = (node: Node, place: Place): void => {
    places.push(place);
    for (const child of node.children ?? []) {
      const [name, value = child] = child.type === "property" ? (child.children ?? []) : [];
      add(value, { offset: child.offset, key: `${place.key}/${name?.value ?? itemId(child)}`, parent: place });
    }
  };
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (root) add(root, { offset: root.offset, key: "" });
  return places;
}

function itemId(item: Node): string {
  const value = getNodeValue(item);
  return JSON.stringify(ITEM_IDS.map((key) => value?.[key]).find(Boolean) ?? value);
}

/** What a text is searched for, and what a match of it means. */
export interface Needle<Meaning> {
  text: string;
  meaning: Meaning;
  /** Its beginning counts too, where a text was cut short in the middle of it. */
  mayBeCut?: boolean;
}

interface Node<Meaning> {
  /** By character class. */
  next: (Node<Meaning> | undefined)[];
  /** The node of this one's longest proper ending. */
  fallback: Node<Meaning> | undefined;
  /** The longest needle that ends here. */
  whole: Hit<Meaning> | undefined;
  /** The longest beginning of a needle that ends here. */
  cut: Hit<Meaning> | undefined;
}

interface Hit<Meaning> {
  length: number;
  meaning: Meaning;
}

/** What follows a text that was cut short: an ellipsis in a message, or the rest of a locator in an outline. */
const CUT_MARKS = ["…", '","match":"startsWith"'];
const MIN_CUT_LENGTH = 3;

/** A form writes a space as `+`, and an app may show one kind of white space as another. */
const SPACES = " +\t\n\r\u0085\u00a0\u2007\u2009\u202f\u3000";

/** The classes of characters that no needle has, and of those that are passed over. */
const [OTHER, SKIPPED] = [0, 1];

/**
 * Finds many needles in one pass over a text (Aho-Corasick). A regular expression would try each needle at each place.
 * Case is ignored, because a button shows its text in capitals.
 */
export class Finder<Meaning> {
  readonly #classes = new Uint16Array(0x10000);
  readonly #root: Node<Meaning> = newNode();
  /** Where the last characters that were not skipped stood. Its length is a power of two. */
  readonly #positions: Int32Array;
  #classCount = SKIPPED + 1;

  /** One of `separators` may stand between any two characters of a match. No needle may hold one. */
  constructor(needles: readonly Needle<Meaning>[], separators = "") {
    for (const separator of separators) this.#classes[separator.charCodeAt(0)] = SKIPPED;
    for (const needle of needles) this.#insert(needle);
    this.#link();
    const longest = needles.reduce((most, { text }) => Math.max(most, text.length), 1);
    this.#positions = new Int32Array(2 ** Math.ceil(Math.log2(longest)));
  }

  /** Reports the longest match that ends at each place, from left to right. Matches may overlap. */
  find(text: string, found: (start: number, end: number, meaning: Meaning) => void): void {
    const [classes, root, positions] = [this.#classes, this.#root, this.#positions];
    const wrap = positions.length - 1;
    let node = root;
    let taken = 0;
    let skippedAt = -2;
    for (let at = 0; at < text.length; at++) {
      const kind = classes[text.charCodeAt(at)] as number;
      if (node.cut && isCutAt(text, at))
        found(positions[(taken - node.cut.length) & wrap] as number, at, node.cut.meaning);
      if (kind === SKIPPED && skippedAt !== at - 1) skippedAt = at;
      else if (kind <= SKIPPED) node = root;
      else {
        positions[taken++ & wrap] = at;
        node = advance(node, kind);
        if (node.whole) found(positions[(taken - node.whole.length) & wrap] as number, at + 1, node.whole.meaning);
      }
    }
  }

  #insert({ text, meaning, mayBeCut }: Needle<Meaning>): void {
    let node = this.#root;
    for (let length = 1; length <= text.length; length++) {
      const kind = this.#classOf(text.charAt(length - 1));
      const child = node.next[kind] ?? newNode();
      node.next[kind] = child;
      node = child;
      if (mayBeCut && length >= MIN_CUT_LENGTH) node.cut ??= { length, meaning };
    }
    node.whole ??= { length: text.length, meaning };
  }

  #classOf(character: string): number {
    const classes = this.#classes;
    const known = classes[character.charCodeAt(0)] as number;
    if (known !== OTHER) return known;
    const alike = SPACES.includes(character)
      ? [...SPACES]
      : [character, character.toLowerCase(), character.toUpperCase()];
    for (const each of alike) if (each.length === 1) classes[each.charCodeAt(0)] ||= this.#classCount;
    return this.#classCount++;
  }

  /** Breadth first, so that a node's fallback, which is shallower, is complete before it. */
  #link(): void {
    const queue = [this.#root];
    for (const parent of queue) {
      parent.next.forEach((node, kind) => {
        if (!node) return;
        node.fallback = parent.fallback ? advance(parent.fallback, kind) : parent;
        node.whole ??= node.fallback.whole;
        node.cut ??= node.fallback.cut;
        queue.push(node);
      });
    }
  }
}

function isCutAt(text: string, at: number): boolean {
  return CUT_MARKS.some((mark) => text[at] === mark[0] && text.startsWith(mark, at));
}

function newNode<Meaning>(): Node<Meaning> {
  return { next: [], fallback: undefined, whole: undefined, cut: undefined };
}

function advance<Meaning>(from: Node<Meaning>, kind: number): Node<Meaning> {
  for (let node = from; ; node = node.fallback) {
    const next = node.next[kind];
    if (next || !node.fallback) return next ?? node;
  }
}

import { sha256 } from "../../platform/hash.ts";

/** The start of anything that is not plain code. */
const OPENER = /"""|["'`#]|\/[/*]|<!--|<!\[CDATA\[/g;
const COMMENT_END = /\*\/|-->/g;
const LINE_END = /[\r\n]/g;

/**
 * The text less its white space and comments, by one rule for every kind of file. Contexts store hashes of it, so
 * the rule cannot change, not even where it is crude.
 */
export function semanticText(text: string): string {
  let kept = "";
  let at = 0;
  const search = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(text);
  };
  const indexOf = (closer: string): number => {
    const index = text.indexOf(closer, at);
    return index < 0 ? text.length : index;
  };
  while (at < text.length) {
    const found = search(OPENER);
    kept += text.slice(at, found?.index).replace(/\s+/g, "");
    if (!found) break;
    const [opener] = found;
    at = found.index + opener.length;
    if (opener === "//" || opener === "#") {
      at = search(LINE_END)?.index ?? text.length;
    } else if (opener === "/*" || opener === "<!--") {
      at = search(COMMENT_END) ? COMMENT_END.lastIndex : text.length;
    } else if (opener === "<![CDATA[") {
      const end = indexOf("]]>");
      kept += text.slice(found.index, end);
      at = end + 3;
    } else {
      at = opener === '"""' ? indexOf(opener) + 3 : endOfString(text, at, opener);
      kept += text.slice(found.index, at);
    }
  }
  return kept;
}

function endOfString(text: string, from: number, quote: string): number {
  let at = from;
  while (at < text.length && text[at] !== quote) at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

export function semanticHash(text: string): string {
  return sha256(semanticText(text));
}

/** Strings that span lines keep their line ends, which git changes from one system to the next, so both are tried. */
export function hasSemanticHash(text: string, expected: string): boolean {
  const kept = semanticText(text);
  if (sha256(kept) === expected) return true;
  return kept.includes("\n") && ["\n", "\r\n"].some((end) => sha256(kept.replace(/\r?\n/g, end)) === expected);
}

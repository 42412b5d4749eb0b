import { matchFrom } from "../../platform/text.ts";

/** The start of anything that is not plain code. */
const OPENER = /"""|["'`#]|\/[/*]|<!--|<!\[CDATA\[/g;
const COMMENT_END = /\*\/|-->/g;
const LINE_END = /[\r\n]/g;

/**
 * The text less its white space and comments, as the original TapHound and our 0.1.0 read every kind of file. It
 * drops too much, such as a colour after `#` in XML, so it only checks the hashes that they stored.
 */
export function oldSemanticText(text: string): string {
  let kept = "";
  let at = 0;
  const search = (pattern: RegExp): RegExpExecArray | null => matchFrom(pattern, text, at);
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

export interface Line {
  /** From 1, in the file. */
  number: number;
  text: string;
  /** The language of the fenced block that holds it; "" for a block without one. */
  fence?: string;
}

export interface Section {
  /** With its marks and single spaces: `## Assertions`. */
  heading: string;
  line: number;
  lines: Line[];
}

/** Splits a Brief into its frontmatter and its `#` and `##` sections. A heading in a fenced block is none. */
export function splitBrief(text: string): { frontmatter: string | undefined; sections: Section[] } {
  const lines = text.split(/\r?\n/).map((line) => line.trimEnd());
  const end = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  const sections: Section[] = [];
  let open: { marks: string; language: string } | undefined;
  for (const [index, line] of lines.entries()) {
    if (index <= end) continue;
    const [, marks, language = ""] = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/.exec(line) ?? [];
    if (marks && !open) open = { marks, language: language.toLowerCase() };
    else if (open && marks?.startsWith(open.marks) && !language) open = undefined;
    else if (!open && /^ {0,3}#{1,2}\s/.test(line)) {
      const words = line.trim().split(/\s+/);
      if (/^#+$/.test(words.at(-1) ?? "")) words.pop();
      sections.push({ heading: words.join(" "), line: index + 1, lines: [] });
    } else sections.at(-1)?.lines.push({ number: index + 1, text: line.trim(), fence: open?.language });
  }
  return { frontmatter: end > 0 ? lines.slice(1, end).join("\n") : undefined, sections };
}

/** A table row's cells, without the backticks or stars around them. */
export function cellsOf(row: string): string[] {
  return row
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replace(/^(`|\*\*)(.*)\1$/, "$2"));
}

/** Each table among `lines`, as its header followed by its rows. */
export function tablesOf(lines: readonly Line[]): Line[][] {
  const tables: Line[][] = [];
  let table: Line[] | undefined;
  for (const [index, line] of lines.entries()) {
    const header = lines[index - 1];
    if (line.fence !== undefined || !line.text.includes("|")) table = undefined;
    else if (table) table.push(line);
    else if (header && cellsOf(line.text).every((cell) => /^:?-+:?$/.test(cell))) {
      table = [header];
      tables.push(table);
    }
  }
  return tables;
}

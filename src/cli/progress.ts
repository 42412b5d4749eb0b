import type { Progress } from "../platform/ask.ts";
import { printable } from "../platform/text.ts";
import { STDERR, styled, usesColour, write } from "./terminal.ts";

const MARKS = { info: ["·", "gray"], pass: ["✔", "green"], fail: ["✖", "red"], warn: ["!", "yellow"] } as const;

export const progress: Progress = (line, kind = "info") => {
  const [mark, colour] = MARKS[kind];
  write(STDERR, `${usesColour(STDERR) ? styled(colour, mark) : mark} ${printable(line)}\n`);
};

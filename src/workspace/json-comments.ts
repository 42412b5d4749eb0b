import { visit } from "jsonc-parser";

export function hasComments(text: string): boolean {
  let found = false;
  visit(text, {
    onComment() {
      found = true;
    },
  });
  return found;
}

import { rmSync, statSync } from "node:fs";
import { readStart } from "../platform/files.ts";
import { followLinks, type ReplaceRule } from "../platform/user-file.ts";

const HEAD_BYTES = 65_536;

export const JUNIT_RULE: ReplaceRule = {
  isOurs: isJunitFile,
  problem: "is not a JUnit report, so --junit leaves it alone",
  hint: "Give --junit the name of the report to write, such as junit.xml.",
};

function isJunitFile(path: string): boolean {
  const head = readStart(path, HEAD_BYTES).toString();
  return /^\s*<testsuites?[\s/>]/.test(head.replace(/<\?.*?(\?>|$)|<!--.*?(-->|$)/gs, ""));
}

/** CI would show an earlier run's green file as the result of a command that fails before it writes its own. */
export function removeOldJunit(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() && isJunitFile(path))
    rmSync(followLinks(path), { force: true });
}

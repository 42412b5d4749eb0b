import * as v from "valibot";
import { TextSchema } from "../../platform/fields.ts";
import { patternProblem } from "../../platform/pattern.ts";
import { quote, shorten } from "../../platform/text.ts";
import { mustStay } from "../audit/finding.ts";
import { defineExpectation } from "./definition.ts";

export const logcat = defineExpectation({
  entries: {
    tag: TextSchema,
    level: v.optional(v.picklist(["V", "D", "I", "W", "E", "F", "A"])),
    pattern: TextSchema,
    match: v.optional(v.picklist(["literal", "regex"]), "literal"),
    absent: v.optional(v.boolean()),
  },
  failureCode: "EXPECT_LOGCAT_FAILED",
  rule({ match, pattern }) {
    const problem = match === "regex" ? patternProblem(pattern) : undefined;
    return problem && `pattern: ${problem}`;
  },
  describe({ absent, level, tag, match, pattern }) {
    const verb = match === "regex" ? "matching" : "holding";
    return `${absent ? "no" : "a"} log line ${level ? `${level}/` : ""}${tag} ${verb} ${quote(shorten(pattern, 200))}`;
  },
  isNegative: ({ absent }) => absent === true,
  texts: { tag: "text", pattern: ({ match }) => (match === "regex" ? "pattern" : "text") },
  audit(path, was, now) {
    const [narrow, wide] = was.absent ? [was, now] : [now, was];
    const keepsLevel = wide.level === undefined || wide.level === narrow.level;
    const isLiteral = narrow.match === "literal" && wide.match === "literal" && !narrow.pattern.includes("${");
    const keepsPattern = isLiteral && narrow.pattern.includes(wide.pattern);
    return [
      ...mustStay(`${path}.tag`, was.tag, now.tag),
      ...(keepsLevel ? [] : mustStay(`${path}.level`, was.level, now.level)),
      ...(keepsPattern ? [] : mustStay(`${path}.pattern`, was.pattern, now.pattern)),
      ...mustStay(`${path}.match`, was.match, now.match),
    ];
  },
});

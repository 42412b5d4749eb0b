import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { argumentsOf, specProblem } from "./template.ts";

const spec = (target, options = undefined) => ({ kind: "command", target, options, timeout_seconds: 1 });

test("any value is exactly one word that is no option, or is refused", () => {
  const hard = fc.string({ unit: fc.constantFrom(..." -'\"\\$&{}ab\n\0") });
  fc.assert(
    fc.property(hard, (a) => {
      const filled = () => argumentsOf(spec("tool {a} --b={a}"), { a, b: "x" });
      if (a.startsWith("-") || a.includes("\0")) expect(filled).toThrow();
      else expect(filled()).toEqual(["tool", a, `--b=${a}`]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a list repeats its word, an option needs its key, and an empty value hides no dash", () => {
  const options = { quiet: "-q", level: "--level {level}", tags: "--tag={tags}" };
  const values = { files: ["a b", "c"], quiet: false, level: 0, tags: ["x", "y"] };
  expect(argumentsOf(spec("'my tool' {files}", options), values)).toEqual([
    "my tool",
    "a b",
    "c",
    "--level",
    "0",
    "--tag=x",
    "--tag=y",
  ]);
  expect(() => argumentsOf(spec("tool {files}"), { files: ["a", "-rf"] })).toThrow("as an option");
  expect(() => argumentsOf(spec("tool {a}-rf"), { a: "" })).toThrow("as an option");
});

test.each([
  ["{a} x", "cannot choose the program"],
  ["tool --{a}", "would make an option"],
  ["sh -c 'echo {a}'", "shell script"],
  ["env X=1 /bin/bash -lc -- 'cat {input}'", "shell script"],
  ["tool {b}", "{b} is not known"],
  ["tool 'open", "cannot be split"],
  [" ", "names no program"],
])("the template %s is refused", (target, problem) => {
  expect(specProblem(spec(target), ["a"], ["tool_dir"])).toContain(problem);
});

test.each(["{tool_dir}/run {a}", `sh -c 'echo "$1" \${HOME}' sh {a}`, "jq '{a: .b}' -P{a}"])(
  "the template %s is fine",
  (target) => {
    expect(specProblem(spec(target), ["a"], ["tool_dir"])).toBeUndefined();
  },
);

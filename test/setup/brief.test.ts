import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { readAssetText } from "../../src/platform/assets.ts";
import { validateBrief } from "../../src/workspace/brief/validate.ts";
import { taphoundJson, tempFolder } from "../support/cli.ts";

const EXAMPLE = readAssetText("skills/taphound-journey-generator/taphound-journey-brief.example.md");
const GOAL = "Search for shoes and see that eight products are found.";
const PATH = "cases/one/taphound-journey-brief.md";

function check(content, binding = {}) {
  using project = tempFolder({ [PATH]: content });
  return validateBrief(project.path, PATH, binding);
}

test("the example is valid, and is bound by its bytes", async () => {
  using project = tempFolder({ [PATH]: EXAMPLE });
  const sha256 = createHash("sha256").update(EXAMPLE).digest("hex");
  const args = ["brief", "validate", PATH, "--project", project.path, "--sha256", sha256, "--goal", GOAL];
  expect(await taphoundJson(args)).toEqual({
    status: "valid",
    exitCode: 0,
    caseId: "CASE-002",
    path: PATH,
    sha256,
    goal: GOAL,
    edgesVerified: 2,
    edgesNeedsObservation: 1,
  });
  project.write(PATH, `${EXAMPLE}\n`);
  const { exitCode, failure } = await taphoundJson(args);
  expect([exitCode, failure.code]).toEqual([2, "BRIEF_INVALID"]);
  expect(failure.message).toContain(`not ${sha256}`);
});

test("line ends change no hash, and a hash of the bytes with either kind binds it", async () => {
  const texts = [EXAMPLE, EXAMPLE.replaceAll("\n", "\r\n")];
  const hashes = texts.map((text) => createHash("sha256").update(text).digest("hex"));
  for (const text of texts) {
    using project = tempFolder({ [PATH]: text });
    const run = (...flags) => taphoundJson(["brief", "validate", PATH, ...flags], { cwd: project.path });
    expect((await run()).sha256).toBe(hashes[0]);
    for (const hash of hashes) expect(await run("--sha256", hash)).toMatchObject({ exitCode: 0, sha256: hash });
  }
});

test.each([
  ["a BOM and CRLF", `\ufeff${EXAMPLE.replaceAll("\n", "\r\n")}`],
  [
    "a wrapped Goal and loose headings",
    EXAMPLE.replace("and see that", "and\nsee  that").replace("## Assertions", "##  Assertions ## "),
  ],
  ["a heading in a fenced block", `${EXAMPLE}\n\`\`\`\`md\n\`\`\`\n# Goal\n\`\`\`\`\n`],
  [
    "a styled table",
    EXAMPLE.replace("| edge |", "Edge |").replace("|---|", ":--|").replace("| source |", "| `source` |"),
  ],
  ["a bar in a hint", EXAMPLE.replace("resourceId: open_search", "text: a \\| b")],
])("%s changes nothing", (_, content) => {
  expect(check(content, { goal: GOAL })).toMatchObject({ edgesVerified: 2, edgesNeedsObservation: 1 });
});

test("a caseId of digits stays as written", () => {
  expect(check(EXAMPLE.replace("CASE-002", "002"), { caseId: "002" }).caseId).toBe("002");
});

test.each([
  [/^---\n/, "", ":1: a Brief begins with frontmatter"],
  ["schemaVersion: 2", "schemaVersion: 1", 'schemaVersion: found "1"'],
  ["kind:", "kind: a\nkind:", "keys must be unique at line 4"],
  ["caseId", "caseID", 'did you mean "caseId"'],
  ["## Constraints", "### Constraints", 'it lacks "## Constraints"'],
  ["## Constraints", "## Preconditions", '"## Preconditions" is already on line 11'],
  [GOAL, "", "# Goal is empty"],
  ["```mermaid", "```text", "lacks a mermaid block"],
  [/^\| e\d.*\n/gm, "", "lacks a table of edges"],
  ["| locator hint |", "| locator |", ":31: the table's columns must be"],
  ["| needs-observation |", "| likely |", ':35: confidence must be source or needs-observation, not "likely"'],
  ["| e2 | inputText", "| e1 | inputText", ':34: the edge "e1" is listed twice'],
  ["| e2 | inputText", "| e2 | ", ':34: the "action" cell is empty'],
  ["| e2 | inputText", "| e2", ":34: the row has 5 cells, not 6"],
])("refuses %s changed to %j", (from, to, message) => {
  expect(() => check(EXAMPLE.replace(from, to))).toThrow(message);
});

test("refuses another Goal or Case", () => {
  expect(() => check(EXAMPLE, { goal: "Search for shoes" })).toThrow(`its Goal is "${GOAL}"`);
  expect(() => check(EXAMPLE, { caseId: "CASE-003" })).toThrow('its caseId is "CASE-002", not "CASE-003"');
});

test("refuses another name, and a file outside the project", () => {
  using folder = tempFolder({ [PATH]: EXAMPLE, "app/plan.md": EXAMPLE });
  const project = join(folder.path, "app");
  symlinkSync(join(folder.path, "cases"), join(project, "cases"), "junction");
  expect(() => validateBrief(project, "plan.md", {})).toThrow("is named taphound-journey-brief.md");
  for (const path of [`../${PATH}`, PATH])
    expect(() => validateBrief(project, path, {})).toThrow("outside the project");
});

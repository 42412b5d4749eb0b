import { describe, expect, test } from "bun:test";
import { click, id, logs, open, says, shopRig, type } from "../support/journeys.ts";

const search = (expectation) => [
  open("Search"),
  type("search_field", "shoes"),
  click(id("search_submit"), expectation),
];

describe.concurrent("variables", () => {
  test.each([
    ["in the environment", { env: { TAPHOUND_VAR_N: "" } }],
    ["on the command line", { args: ["--var", "N="] }],
  ])("an empty value %s counts as none", async (_, options) => {
    await using rig = await shopRig();
    const steps = search(logs("ShopSearch", "count=${N}", { timeoutMs: 1500 }));
    const defaulted = await rig.verify({ variables: { N: { default: "99" } }, steps }, options);
    expect(defaulted.verdict).toMatch(/^1 EXPECT_LOGCAT_FAILED.*count=99/);
    const bare = await rig.verify({ variables: { N: {} }, steps }, options);
    expect(bare.verdict).toBe("2 CONFIG_INVALID: The variable N has no value.");
  });
});

describe.concurrent("a bridge that names an External Flow", () => {
  const PICKER = "com.android.documentsui";
  const bridge = {
    action: "bridge",
    scenario: "pickFile",
    description: "Pick the receipt",
    triggerLocator: id("pick_file"),
    returnTimeoutMs: 4000,
    replayMode: "auto",
    escapedPackageName: PICKER,
    flow: "picker",
    expect: says("profile_status", "Picked receipt.pdf"),
  };

  async function verdictWith(flow) {
    await using rig = await shopRig();
    rig.project.write(".taphound/flows/external/picker.json", {
      version: 1,
      kind: "externalFlow",
      name: "picker",
      description: "Pick a file",
      escapedPackageName: PICKER,
      steps: [click(id("item_receipt"))],
      ...flow,
    });
    const group = { action: "group", when: { locator: id("pick_file") }, steps: [bridge] };
    return (await rig.verify({ variables: { F: { default: "receipt" } }, steps: [open("Profile"), group] })).verdict;
  }

  test("fills the Journey's variables into its steps", async () => {
    expect(await verdictWith({ steps: [click(id("item_${F}"))] })).toBe("passed");
  });

  test("checks the Activity that the Flow expects", async () => {
    expect(await verdictWith({ expectedEscapeActivity: "a.Wrong" })).toStartWith("1 EXTERNAL_ACTIVITY_MISMATCH");
  });

  test("checks the package that the Flow expects, as well as the step's", async () => {
    expect(await verdictWith({ escapedPackageName: "a.wrong" })).toMatch(/^1 EXTERNAL_PACKAGE_MISMATCH.*a\.wrong/);
  });

  test("refuses a container that is named by its text", async () => {
    const steps = [{ action: "scrollTo", locator: id("item_receipt"), container: { text: "Files" } }];
    expect(await verdictWith({ steps })).toMatch(/^\d EXTERNAL_LOCATOR_STRICTNESS: .*steps\.0\.container/);
  });
});

import { expect, test } from "bun:test";
import { withExternalFlow } from "./bind-external.ts";

const checked = (first) =>
  withExternalFlow(
    { action: "bridge", flow: "picker" },
    { escapedPackageName: "a.b", expectedEscapeActivity: "a.Entry", steps: [{ action: "back", ...first }] },
  ).externalSteps.map(({ action, expectedActivity }) => `${action} ${expectedActivity}`);

test("the Flow's Activity is checked even when its first step names another", () => {
  expect(checked({})).toEqual(["back a.Entry"]);
  expect(checked({ expectedActivity: "a.Entry" })).toEqual(["back a.Entry"]);
  expect(checked({ expectedActivity: "a.Next" })).toEqual(["wait a.Entry", "back a.Next"]);
});

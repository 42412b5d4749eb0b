import { describe, expect, test } from "bun:test";
import { node, screenWith } from "../../../test/support/screens.ts";
import { Failure } from "../../platform/failure.ts";
import { findAll } from "../../screen/locate.ts";
import { convertFlow } from "./convert.ts";
import { parseFlowFile } from "./flow-file.ts";

function convert(commands, { header = "", files = {} } = {}) {
  const all = { "/f/main.yaml": `appId: com.x\n${header}---\n${commands}`, ...files };
  return convertFlow("/f/main.yaml", (path) => {
    if (!all[path]) throw new Failure("CONFIG_INVALID", `${path} does not exist.`);
    return parseFlowFile(path, all[path]);
  });
}

function stepsOf(commands, options) {
  const { journey, problems } = convert(`- launchApp\n${commands}`, options);
  expect(problems.filter(({ kind }) => kind !== "note")).toEqual([]);
  return journey.steps;
}

const label = (text) => ({ label: text, ignoreCase: true, pick: "first" });
const click = (text) => ({ action: "click", locator: label(text) });
const when = (text, more) => ({ locator: label(text), timeoutMs: 7000, ...more });
const typed = (text) => ({ action: "inputText", text });

describe("commands", () => {
  test.each([
    [
      "- tapOn: Go\n- assertVisible: Done",
      [{ ...click("Go"), expect: { type: "element", locator: label("Done"), timeoutMs: 17000 } }],
    ],
    ["- tapOn: {text: Go, optional: true}", [{ action: "group", when: when("Go"), steps: [click("Go")] }]],
    ["- tapOn: {text: Go, repeat: 3}", Array(3).fill(click("Go"))],
    ["- back\r- back", Array(2).fill({ action: "back" })],
    ["- tapOn:\n    text: \"a\\\n    \\ b\nc\"\n- inputText: 'd\n\ne'#f", [click("a b c"), typed("d\ne")]],
    ["- hide keyboard\n---\n# nothing", [{ action: "hideKeyboard" }]],
    ["- killApp\n- launchApp", [{ action: "relaunch", permissions: { all: "allow" } }]],
    ["- doubleTapOn: Go", [{ action: "doubleClick", locator: label("Go") }]],
    ["- longPressOn: Go", [{ action: "longClick", locator: label("Go"), durationMs: 3000 }]],
    [
      '- tapOn: {point: "7%, 80%"}',
      [{ action: "swipe", from: { x: 0.07, y: 0.8 }, to: { x: 0.07, y: 0.8 }, durationMs: 50 }],
    ],
    ["- inputText: 007.50\n- inputText: \\${A}", [typed("007.50"), typed("$${A}")]],
    ["- eraseText\n- eraseText: 3", [50, 3].map((count) => ({ action: "clearText", count }))],
    ["- pressKey: Remote Dpad Down\n- action: back", [{ action: "pressKey", key: "down" }, { action: "back" }]],
    [
      "- scrollUntilVisible: {element: End}",
      [{ action: "scrollTo", locator: label("End"), direction: "up", maxSwipes: 100 }],
    ],
    [
      "- swipe: {direction: LEFT}",
      [{ action: "swipe", from: { x: 0.9, y: 0.5 }, to: { x: 0.1, y: 0.5 }, durationMs: 400 }],
    ],
    [
      "- swipe: {direction: UP, from: A}",
      [{ action: "swipe", locator: label("A"), direction: "up", toEdge: true, durationMs: 400 }],
    ],
    ["- waitForAnimationToEnd:\n    timeout: 1_000", [{ action: "wait", giveUpAfterMs: 1000 }]],
    [
      "- clearState\n- launchApp: {stopApp: false}",
      [{ action: "relaunch", clearState: true, permissions: { all: "allow" } }],
    ],
    ["- stopApp\n- openLink: x://a", [{ action: "relaunch", permissions: {}, url: "x://a" }]],
    ["- repeat: {times: 2, commands: [{tapOn: A}]}", [click("A"), click("A")]],
    ["- runFlow: {when: {platform: iOS}, commands: [{evalScript: x}]}\n- back", [{ action: "back" }]],
    [
      "- runFlow: {when: {visible: A, notVisible: B}, commands: [back]}",
      [
        {
          action: "group",
          when: when("A"),
          steps: [{ action: "group", when: when("B", { absent: true }), steps: [{ action: "back" }] }],
        },
      ],
    ],
  ])("%s", (commands, steps) => {
    expect(stepsOf(commands)).toEqual(steps);
  });

  test("the first launchApp is the Journey's launch, and a later one does not inherit its arguments", () => {
    const launch =
      '- launchApp: {clearState: true, permissions: {camera: deny, photos: allow}, arguments: {a: true, b: "true", c: 3}}';
    const { journey, problems } = convert(`${launch}\n- launchApp`, { header: "name: Shop\ntags: [smoke]\n" });
    expect(problems).toEqual([]);
    expect(journey).toEqual({
      version: 1,
      name: "Shop",
      tags: ["smoke"],
      launch: { clearState: true, permissions: { CAMERA: "deny" }, extras: { a: true, b: "true", c: 3 } },
      steps: [{ action: "relaunch", permissions: { all: "allow" }, extras: {} }],
    });
  });

  test("a while loop that outlasts its rounds fails", () => {
    let [step] = stepsOf("- repeat: {while: {visible: More}, commands: [{tapOn: More}]}");
    let taps = 0;
    for (; step.steps[0].action === "click"; step = step.steps[1]) taps++;
    expect([taps, step.steps]).toEqual([
      15,
      [{ action: "wait", expect: { type: "element", locator: label("More"), absent: true } }],
    ]);
  });

  const tapAt = (x, y) => ({ action: "swipe", from: { x, y }, to: { x, y }, durationMs: 50 });
  test.each([
    ["- back\n---\n- tapOn: A\n---\n- [broken", [{ action: "back" }], 5, "never runs"],
    ["- tapOn:\n    text: A\n    text: B", [click("B")], 6, "the last counts"],
    ["- inputText: {id: name, text: A}", [typed("A")], 4, '"id" has no effect'],
    [
      "- swipe: {start: '5%,6%', end: '5%,6%', duration: 50, speed: 9}",
      [tapAt(0.05, 0.06)],
      4,
      '"speed" has no effect',
    ],
    ["- tapOn: {index: 0}", [tapAt(0.5, 0.5)], 4, "whole window"],
    ["- tapOn: {index: 0, point: '10%,20%'}", [tapAt(0.1, 0.2)], 4, "whole window"],
    ["- clearState", [{ action: "relaunch", clearState: true, permissions: {} }], 4, "starts the app again"],
    ["- back\n- killApp", [{ action: "back" }], 5, "closing stop"],
  ])("with a note: %j", (commands, steps, line, words) => {
    const { journey, problems } = convert(`- launchApp\n${commands}`);
    expect(problems).toEqual([{ file: "/f/main.yaml", line, kind: "note", message: expect.stringContaining(words) }]);
    expect(journey.steps).toEqual(steps);
  });

  test("onFlowComplete follows the commands of its own file, with a note", () => {
    const files = { "/f/a.yaml": "appId: com.x\nonFlowComplete: [{tapOn: B}]\n---\n- tapOn: A" };
    const header = "onFlowComplete: [{tapOn: D}]\n";
    const { journey, problems } = convert("- launchApp\n- runFlow: a.yaml\n- tapOn: C", { header, files });
    expect(journey.steps).toEqual(["A", "B", "C", "D"].map(click));
    expect(problems).toMatchObject(
      ["/f/a.yaml", "/f/main.yaml"].map((file) => ({
        file,
        line: 2,
        message: expect.stringContaining("after a failure"),
      })),
    );
  });

  test("each random input is a variable of its own, with no default", () => {
    const { journey, problems } = convert("- launchApp\n- inputRandomPersonName\n- inputRandomText: {length: 4}");
    expect(journey.steps).toEqual([typed("${RANDOM_PERSON_NAME_1}"), typed("${RANDOM_TEXT_2}")]);
    expect(journey.variables).toEqual({ RANDOM_PERSON_NAME_1: {}, RANDOM_TEXT_2: {} });
    expect(problems.map(({ line }) => line)).toEqual([4, 5]);
  });

  test("a retry is one attempt, with a note", () => {
    const { journey, problems } = convert("- launchApp\n- retry: {maxRetries: 3, commands: [back]}");
    expect(journey.steps).toEqual([{ action: "back" }]);
    expect(problems).toEqual([
      { file: "/f/main.yaml", line: 4, kind: "note", message: "retry: the commands get one attempt" },
    ]);
  });
});

describe("selectors find what Maestro would", () => {
  const at = (top) => [0, top, 100, top + 10];
  const screen = screenWith(
    node({ text: "Login", at: at(50) }),
    node({ desc: "LOGIN", at: at(40), clickable: true }, node({ text: "login", at: at(41), clickable: true })),
    node({ text: "Total (2)", at: at(10) }),
    node({ text: "a)\nb", id: "com.x:id/row_1", at: at(20) }),
    node({ id: "box", at: at(60) }, node({ text: "Login", at: at(61) })),
  );
  test.each([
    ["Login", 41],
    ["Log", undefined],
    ["log.*", 41],
    ["Total (2)", 10],
    ["a) b", 20],
    ["{id: 'row_\\d', text: a) b}", 20],
    ["{id: 'com.x:id/row_1'}", 20],
    ["{text: Login, index: 1}", 50],
    ["{text: Login, index: -1}", 61],
    ["{text: Login, childOf: {id: box}}", 61],
    ["{text: 'Total.*|a.*', above: Login}", 10],
    ["{below: Total (2)}", 40],
    ["{below: {id: row_1}, index: 0}", 40],
    ["{below: {id: row_1}, index: 3}", 60],
    ["{childOf: {id: box}, index: 1}", 61],
    ["{childOf: {id: box}, index: 2}", undefined],
  ])("%s", (selector, top) => {
    const [{ locator }] = stepsOf(`- tapOn: ${selector}`);
    expect(findAll(screen, locator)[0]?.bounds.top).toBe(top);
  });
});

test("variables: a header beats its caller, a subflow's end with it, and the rest are the Journey's", () => {
  const files = { "/f/sub/a.yaml": 'appId: com.x\nenv:\n  A: own\n  B: ${B || "b"}\n---\n- inputText: ${A} ${B} ${C}' };
  const commands =
    '- launchApp\n- runFlow: {file: sub/a.yaml, env: {A: x, B: given}}\n- inputText: ${A} ${U || "ada"} ${PASSWORD}';
  const { journey } = convert(commands, { header: "env:\n  C: top\n", files });
  expect(journey.steps).toEqual([typed("own given top"), typed("${A} ${U} ${PASSWORD}")]);
  expect(journey.variables).toEqual({ A: {}, U: { default: "ada" }, PASSWORD: { secret: true } });
});

describe("refusals", () => {
  test.each([
    ["- evalScript: ${1}", "javascript", "evalScript"],
    ["- inputText: ${output.id}", "javascript", "output.id"],
    ["- tapOn: {point: '10,20'}", "unsupported", "pixels"],
    ["- tapOn: {text: A, width: 3}", "unsupported", "width"],
    ["- tapOn: 'a\\h+b'", "unsupported", "Java"],
    ["- tapOn: ${A || 'x.*'}", "unsupported", "stands for itself"],
    ["- inputText: ${A || 'x'}${A || 'y'}", "unsupported", "two different defaults"],
    ["- tapon: A", "unsupported", "did you mean tapOn"],
    ["- constructor", "unsupported", "constructor"],
    ["- launchApp: com.other", "unsupported", "not the app under test"],
    ["- stopApp\n- tapOn: A", "unsupported", "stays stopped"],
    ["- runFlow: main.yaml", "unsupported", "runs itself"],
    ["- runFlow: {optional: true, commands: [back]}", "unsupported", "optional"],
    [
      "- repeat: {times: 99999, commands: [{repeat: {times: 99999, commands: [clearKeychain]}}]}",
      "unsupported",
      "expands",
    ],
    ["- runFlow: gone.yaml", "invalid", "does not exist"],
    ["- tapOn: {txet: A}", "invalid", "txet"],
    ["- {tapOn: A, tapOn: B}", "invalid", "twice"],
    ["- swipe: {direction: UP, from: A, speed: 9}", "invalid", "speed"],
    ["- launchApp: {arguments: [a]}", "invalid", "must be a map"],
    ["- inputRandomEmail: {length: 3}", "invalid", "length"],
    ['- tapOn: "A\n- tapOn: "B"', "invalid", "not valid YAML"],
    ["- tapOn: {index: 2}", "unsupported", "system's elements"],
    ["- tapOn: {childOf: A}", "unsupported", "parent itself"],
    ["- killApp\n- launchApp: {stopApp: false}", "unsupported", "killed process"],
    ["- killApp\n- openLink: x://a", "unsupported", "killed process"],
    ["- {tapOn: A, back: }", "invalid", "one key"],
    ["- tapOn: &a {below: *a}", "invalid", "alias"],
  ])("%s", (command, kind, words) => {
    const { journey, problems } = convert(`- launchApp\n${command}`);
    expect(journey).toBeUndefined();
    expect(problems).toEqual([{ file: "/f/main.yaml", line: 4, kind, message: expect.stringContaining(words) }]);
  });

  test("each problem is named once, in its own file", () => {
    const files = { "/f/a.yaml": "appId: com.x\nonFlowComplete:\n  - back\n---\n- back\n- pasteText" };
    const { problems } = convert("- runFlow: a.yaml\n- runFlow: a.yaml\n- runScript: x.js", { files });
    expect(problems.map(({ file, line }) => `${file}:${line}`)).toEqual([
      "/f/a.yaml:6",
      "/f/a.yaml:2",
      "/f/main.yaml:5",
    ]);
  });
});

import { describe, expect, test } from "bun:test";
import { node, screenWith } from "../../../test/support/screens.ts";
import { Failure } from "../../platform/failure.ts";
import { findAll } from "../../screen/locate.ts";
import { convertFlow } from "./convert.ts";
import { parseFlowFile } from "./flow-file.ts";
import { loadSandbox } from "./script/sandbox.ts";

const openSandbox = await loadSandbox();

function convert(commands, { header = "", files = {} } = {}) {
  const all = { "/f/main.yaml": `appId: com.x\n${header}---\n${commands}`, ...files };
  const readScript = (path) => {
    if (!all[path]) throw new Failure("CONFIG_INVALID", `${path} does not exist.`);
    return all[path];
  };
  const readFlow = (path) => parseFlowFile(path, readScript(path));
  const screen = { width: 1000, height: 2000 };
  return convertFlow("/f/main.yaml", {
    readFlow,
    readScript,
    isPrivate: () => false,
    copyOf: (path) => path.slice(1),
    openSandbox,
    screen,
    env: new Map(),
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
      [{ ...click("Go"), expect: { type: "element", locator: label("Done"), orToast: true, timeoutMs: 17000 } }],
    ],
    ["- tapOn: {text: Go, optional: true}", [{ action: "group", when: when("Go"), steps: [click("Go")] }]],
    ["- tapOn: {text: Go, repeat: 3}", Array(3).fill(click("Go"))],
    ["- back\r- back", Array(2).fill({ action: "back" })],
    ["- tapOn:\n    text: \"a\\\n    \\ b\nc\"\n- inputText: 'd\n\ne'#f", [click("a b c"), typed("d\ne")]],
    ["- hide keyboard\n---\n# nothing", [{ action: "hideKeyboard" }]],
    ["- killApp\n- launchApp", [{ action: "relaunch", permissions: { all: "allow" } }]],
    ["- doubleTapOn: Go", [{ action: "doubleClick", locator: label("Go") }]],
    ["- longPressOn: Go", [{ action: "longClick", locator: label("Go"), durationMs: 3000 }]],
    ['- tapOn: {point: "7%, 80%"}', [{ action: "click", at: { x: 0.07, y: 0.8 } }]],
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
    ["- repeat: {times: 2, commands: [{tapOn: A}]}", [{ action: "repeat", times: 2, steps: [click("A")] }]],
    [
      "- repeat: {times: 2, while: {visible: A}, commands: [back]}",
      [{ action: "repeat", while: when("A"), times: 2, steps: [{ action: "back" }] }],
    ],
    ["- tapOn: {text: A, point: '90%,50%'}", [{ ...click("A"), at: { x: 0.9, y: 0.5 } }]],
    [
      "- copyTextFrom: A\n- pasteText",
      [{ action: "read", locator: label("A"), into: "copiedText" }, typed("${copiedText}")],
    ],
    ["- setClipboard: B\n- pasteText", [typed("B")]],
    [
      "- setAirplaneMode: enabled\n- toggleAirplaneMode",
      [false, true].map((network) => ({ action: "setDevice", network })),
    ],
    ["- setDarkMode: enabled\n- assertDarkMode", [{ action: "setDevice", darkMode: true }]],
    [
      "- setLocation: {latitude: 1.5, longitude: -2}",
      [{ action: "setDevice", location: { latitude: 1.5, longitude: -2 } }],
    ],
    ["- addMedia: [a/b.png]", [{ action: "setDevice", files: [{ from: "f/a/b.png", to: "/sdcard/Pictures/b.png" }] }]],
    [
      "- launchApp: com.other\n- tapOn: A",
      [
        { action: "openApp", app: "com.other" },
        { ...click("A"), app: "com.other" },
      ],
    ],
    [
      "- assertScreenshot: {path: ../shots/home page.png, thresholdPercentage: 99}",
      [{ action: "wait", expect: { type: "screenshot", name: "shots/home-page", tolerance: 0.01 } }],
    ],
    [
      "- assertNotVisible: A",
      [
        {
          action: "group",
          when: when("A", { timeoutMs: 500 }),
          steps: [{ action: "wait", expect: { type: "element", locator: label("A"), absent: true, timeoutMs: 17000 } }],
        },
      ],
    ],
    [
      "- inputText: {text: A, optional: true}",
      [
        {
          action: "group",
          when: { locator: { className: ".*", match: "regex", focused: true, pick: "first" } },
          steps: [typed("A")],
        },
      ],
    ],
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

  const tapAt = (x, y) => ({ action: "click", at: { x, y } });
  test.each([
    ["- back\n---\n- tapOn: A\n---\n- [broken", [{ action: "back" }], 5, "never runs"],
    ["- tapOn:\n    text: A\n    text: B", [click("B")], 6, "the last counts"],
    ["- inputText: {id: name, text: A}", [typed("A")], 4, '"id" has no effect'],
    [
      "- swipe: {start: '5%,6%', end: '5%,6%', duration: 50, speed: 9}",
      [{ action: "swipe", from: { x: 0.05, y: 0.06 }, to: { x: 0.05, y: 0.06 }, durationMs: 50 }],
      4,
      '"speed" has no effect',
    ],
    ["- tapOn: {index: 0}", [tapAt(0.5, 0.5)], 4, "whole window"],
    ["- tapOn: {index: 0, point: '10%,20%'}", [tapAt(0.1, 0.2)], 4, "whole window"],
    ["- tapOn: {point: '10,20'}", [tapAt(0.01, 0.01)], 4, "1000x2000"],
    [
      "- tapOn: ${A || 'x.*'}",
      [{ action: "click", locator: { ...label("x.*"), match: "regex" } }],
      4,
      "holds a pattern",
    ],
    ["- runFlow: {optional: true, commands: [back]}", [{ action: "back" }], 4, "only warns"],
    [
      "- repeat: {while: {visible: A}, commands: [back]}",
      [{ action: "repeat", while: when("A"), max: 50, steps: [{ action: "back" }] }],
      4,
      "50 rounds",
    ],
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

  test("the app under test is the first that the flow starts", () => {
    const { appId, journey } = convert("- launchApp: {appId: com.x.dev, clearState: true}\n- back");
    expect([appId, journey.launch.clearState]).toEqual(["com.x.dev", true]);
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
    node({ id: "form/save", at: at(70) }),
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
    ["{id: box, childOf: {id: box}}", 60],
    ["{id: save}", 70],
    ["'(?i)(?=.*total)(?=.*2).*'", 10],
    ["'Total .\\d++.'", 10],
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
    ["- tapOn: {text: A, width: 3}", "unsupported", "width"],
    ["- tapOn: 'a\\h+b'", "unsupported", "Java"],
    ["- evalScript: ${output.a.b}", "javascript", "TypeError"],
    ["- inputText: ${1 +}", "javascript", "not JavaScript"],
    ["- inputText: ${faker.zelda().game()}", "javascript", "faker.zelda"],
    ["- tapOn: {text: A, index: '${Date.now()}'}", "unsupported", "only a run can know"],
    ["- launchApp: {arguments: {a: 1.0}}", "unsupported", "double"],
    ["- assertWithAI: fine", "unsupported", "asks a model"],
    ["- clearState: com.other", "unsupported", "another app"],
    ["- tapon: A", "invalid", "did you mean tapOn"],
    ["- constructor", "invalid", "constructor"],
    ["- stopApp\n- tapOn: A", "unsupported", "stays stopped"],
    ["- runFlow: main.yaml", "unsupported", "runs itself"],
    [`- ${"{repeat: {times: 20, commands: [".repeat(4)}{evalScript: x}${"]}}".repeat(4)}`, "unsupported", "expands"],
    ["- runFlow: gone.yaml", "invalid", "does not exist"],
    ["- tapOn: {txet: A}", "invalid", "txet"],
    ["- {tapOn: A, tapOn: B}", "invalid", "twice"],
    ["- swipe: {direction: UP, from: A, speed: 9}", "invalid", "speed"],
    ["- launchApp: {arguments: [a]}", "invalid", "must be a map"],
    ["- inputRandomEmail: {length: 3}", "invalid", "length"],
    ['- tapOn: "A\n- tapOn: "B"', "invalid", "not valid YAML"],
    ["- tapOn: {index: 2}", "unsupported", "system's elements"],
    ["- killApp\n- launchApp: {stopApp: false}", "unsupported", "killed process"],
    ["- killApp\n- openLink: x://a", "unsupported", "killed process"],
    ["- {tapOn: A, back: }", "invalid", "one key"],
    ["- tapOn: &a {below: *a}", "invalid", "alias"],
  ])("%s", (command, kind, words) => {
    const { journey, problems } = convert(`- launchApp\n${command}`);
    expect(journey).toBeUndefined();
    expect(problems.filter((each) => each.kind !== "note")).toEqual([
      { file: "/f/main.yaml", line: 4, kind, message: expect.stringContaining(words) },
    ]);
  });

  test("each problem is named once, in its own file", () => {
    const files = { "/f/a.yaml": "appId: com.x\nonFlowComplete:\n  - back\n---\n- back\n- assertWithAI: x" };
    const { problems } = convert("- runFlow: a.yaml\n- runFlow: a.yaml\n- runScript: x.js", { files });
    expect(problems.map(({ file, line }) => `${file}:${line}`)).toEqual([
      "/f/a.yaml:6",
      "/f/a.yaml:2",
      "/f/main.yaml:5",
    ]);
  });
});

describe("JavaScript", () => {
  const script = (source, more) => ({
    action: "run",
    capability: "maestro.eval-script",
    input: { script: source },
    ...more,
  });

  test.each([
    ["- evalScript: ${output.a = 'x'}\n- inputText: ${output.a.toUpperCase() + (1 + 1)}", [typed("X2")]],
    [
      "- evalScript: ${output.on = false}\n- runFlow: {when: {true: '${output.on}'}, commands: [{tapOn: A}]}\n- back",
      [{ action: "back" }],
    ],
    ["- runFlow: {env: {N: abcdef}, commands: [{inputText: '${N.substring(0, 3)}'}]}", [typed("abc")]],
    ["- inputText: ${MAESTRO_FILENAME} ${MAESTRO_SHARD_ID} ${maestro.platform}", [typed("main 1 android")]],
    [
      "- evalScript: ${output.i = 0}\n- repeat: {while: {true: '${output.i < 2}'}, commands: [{inputText: '${output.i++}'}]}",
      [typed("0"), typed("1")],
    ],
    ["- evalScript: ${var i = 4}\n- evalScript: ${i++}\n- inputText: ${i}", [typed("5")]],
    ["- tapOn: ${'.*' + NAME}", [{ action: "click", locator: { ...label(".*${NAME}"), match: "regex" } }]],
    [
      "- runFlow: {when: {true: \"${MODE == 'a'}\"}, commands: [back]}",
      [{ action: "group", when: { variable: "MODE", equals: "a" }, steps: [{ action: "back" }] }],
    ],
  ])("settled at import: %s", (commands, steps) => {
    expect(stepsOf(commands)).toEqual(steps);
  });

  test("a script that only checks for a variable makes the Journey need it", () => {
    const files = { "/f/check.js": "if (USER == null) throw 'Set USER';" };
    const { journey, needs } = convert("- runScript: check.js\n- launchApp\n- back", { files });
    expect([journey.setup, needs]).toEqual([undefined, ["USER"]]);
  });

  test.each([
    "Date.now()",
    "Math.random()",
    "(() => { try { http.get('http://a') } catch {} return 1 })()",
    "NAME.length",
    "(() => { for (;;); })()",
  ])("%s is left to the run", (source) => {
    const [first, second] = stepsOf(`- inputText: ${JSON.stringify(`\${${source}}`)}`);
    expect(first.input.script).toBe(source);
    expect(second).toEqual(typed(`\${${Object.keys(first.into)[0]}}`));
  });

  test("what a passed-over command sets is left to the run, with the scripts before it, and the rest stays settled", () => {
    const steps = stepsOf(
      "- evalScript: ${output.a = 1; output.b = 2}\n- runFlow: {when: {visible: A}, commands: [{evalScript: '${output.a = 3}'}]}\n- inputText: ${output.a} ${output.b}",
    );
    expect(steps).toEqual([
      script("output.a = 1; output.b = 2"),
      { action: "group", when: when("A"), steps: [script("output.a = 3")] },
      script("output.a", { into: { js_a: "/text" } }),
      typed("${js_a} 2"),
    ]);
  });

  test("a function in output may change any key", () => {
    const steps = stepsOf(
      "- evalScript: ${output.n = 0; output.f = () => (output.n = Date.now())}\n- evalScript: ${output.f()}\n- inputText: ${output.n}",
    );
    expect(steps.at(-1)).toEqual(typed("${js_n}"));
  });
});

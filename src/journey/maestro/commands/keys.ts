import * as v from "valibot";
import { quote } from "../../../platform/text.ts";
import type { KeyName } from "../../actions/press-key.ts";
import { placeholder } from "../../template.ts";
import type { DraftStep } from "../block.ts";
import { addFor, type Call, type Commands, noteOptional, readKnown } from "../call.ts";
import { unsupported } from "../problem.ts";
import { locatorOf, readSelector } from "../selector.ts";
import { options, read, Text, Whole } from "../values.ts";

export const COPIED_TEXT = "copiedText";

const KEYS = new Map<string, KeyName>([
  ["enter", "enter"],
  ["backspace", "backspace"],
  ["home", "home"],
  ["tab", "tab"],
  ["escape", "escape"],
  ["volume up", "volumeUp"],
  ["volume down", "volumeDown"],
  ["remote menu", "menu"],
  ["remote dpad up", "up"],
  ["remote dpad down", "down"],
  ["remote dpad left", "left"],
  ["remote dpad right", "right"],
  ["remote dpad center", "center"],
  ["remote media play pause", "playPause"],
  ["remote media stop", "mediaStop"],
  ["remote media next", "mediaNext"],
  ["remote media previous", "mediaPrevious"],
  ["remote media rewind", "rewind"],
  ["remote media fast forward", "fastForward"],
]);

const RANDOM_INPUTS: Record<string, (length: number) => string> = {
  Text: (length) => `faker.text().text(${length})`,
  Number: (length) => `faker.number().digits(${length})`,
  Email: () => "faker.internet().emailAddress()",
  PersonName: () => "faker.name().fullName()",
  CityName: () => "faker.address().cityName()",
  CountryName: () => "faker.address().country()",
  ColorName: () => "faker.color().name()",
};

function type({ block }: Call, text: string | undefined, optional: boolean | undefined): void {
  if (!text) return;
  const step: DraftStep = { action: "inputText", text };
  const field = { className: ".*", match: "regex", focused: true, pick: "first" } as const;
  block.add(optional ? { action: "group", when: { locator: field }, steps: [step] } : step);
}

function inputRandom(call: Call): void {
  const kind = call.name.slice("inputRandom".length);
  const hasLength = kind === "Text" || kind === "Number";
  const schema = options({ length: hasLength ? Whole : v.optional(v.never()) });
  const { length = 8, optional } = read(call.name, schema, call.value, "length");
  type(call, call.scripts.text(RANDOM_INPUTS[kind]?.(length > 0 ? length : 8) ?? "", call), optional);
}

function press(step: DraftStep): (call: Call) => void {
  return ({ name, value, block }) => {
    read(name, options({}), value);
    // With the app stopped, there is nothing to go back from.
    if (!block.isStopped) block.add(step);
  };
}

export const KEY_COMMANDS: Commands = {
  back: press({ action: "back" }),
  hideKeyboard: press({ action: "hideKeyboard" }),
  "hide keyboard": press({ action: "hideKeyboard" }),
  ...Object.fromEntries(Object.keys(RANDOM_INPUTS).map((kind) => [`inputRandom${kind}`, inputRandom])),
  inputText(call) {
    const { text, optional } = readKnown(call, options({ text: Text }), "text");
    type(call, text, optional);
  },
  eraseText(call) {
    const schema = options({ charactersToErase: Whole });
    const { charactersToErase = 50, optional } = read(call.name, schema, call.value, "charactersToErase");
    noteOptional(call, optional);
    if (charactersToErase > 0) call.block.add({ action: "clearText", count: charactersToErase });
  },
  pressKey({ name, value, block }) {
    const { key } = read(name, options({ key: v.pipe(v.string(), v.toLowerCase()) }), value, "key");
    if (block.isStopped && (key === "home" || key === "back")) return;
    if (key === "back") block.add({ action: "back" });
    else block.add({ action: "pressKey", key: KEYS.get(key) ?? unsupported(`a Journey cannot press ${quote(key)}`) });
  },
  // Maestro's clipboard is its own, not the device's.
  copyTextFrom(call) {
    const { block, inputs, scripts } = call;
    const selector = readSelector(call.name, call.value);
    const locator = locatorOf(selector, call);
    const mayBePassedOver = selector.optional || block.isConditional;
    if (mayBePassedOver) inputs.optional(COPIED_TEXT);
    if (mayBePassedOver && scripts.copiedText && scripts.copiedText !== placeholder(COPIED_TEXT))
      unsupported("a copyTextFrom that may be passed over cannot follow setClipboard");
    addFor(call, locator, selector.optional, [{ action: "read", locator, into: COPIED_TEXT }]);
    scripts.copiedText = placeholder(COPIED_TEXT);
  },
  setClipboard({ name, value, block, scripts }) {
    if (block.isConditional) unsupported("setClipboard cannot stand under a condition or in a loop");
    scripts.copiedText = read(name, options({ text: v.string() }), value, "text").text;
  },
  pasteText(call) {
    type(call, call.scripts.copiedText, read(call.name, options({}), call.value).optional);
  },
};

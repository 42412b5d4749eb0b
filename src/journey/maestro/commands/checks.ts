import * as v from "valibot";
import { isObject } from "../../../platform/exact-json.ts";
import type { DraftStep } from "../block.ts";
import { type Call, type Commands, LOOKUP_MS, noteOptional, OPTIONAL_LOOKUP_MS } from "../call.ts";
import { Refusal, unsupported } from "../problem.ts";
import { plainText } from "../scope.ts";
import { locatorOf, namesElement, readSelector } from "../selector.ts";
import { Decimal, options, read, Whole } from "../values.ts";

/** Maestro takes an element for gone once it has not found it for this long. */
const ABSENCE_MS = 500;

function awaitElement(call: Call, value: unknown, absent: boolean, timeout?: number, optional?: boolean): void {
  const selector = readSelector(call.name, value);
  if (!absent && !namesElement(selector)) {
    call.note(`${call.name} names no element, so it holds on any screen`);
    return;
  }
  const locator = locatorOf(selector, call);
  const isOptional = optional || selector.optional;
  const timeoutMs = Math.max(1, timeout ?? (isOptional ? OPTIONAL_LOOKUP_MS : LOOKUP_MS));
  if (isOptional) {
    const when = { locator, ...(absent && { absent }), timeoutMs };
    if (!call.block.isStopped) call.block.add({ action: "group", when, steps: [{ action: "wait", giveUpAfterMs: 1 }] });
  } else if (absent) {
    // A bare `absent` would watch an element that was never there for the whole time.
    const gone: DraftStep = { action: "wait", expect: { type: "element", locator, absent, timeoutMs } };
    if (!call.block.isStopped)
      call.block.add({ action: "group", when: { locator, timeoutMs: ABSENCE_MS }, steps: [gone] });
  } else {
    const isOnlyWords = Object.keys(locator).every((key) => ["label", "match", "ignoreCase", "pick"].includes(key));
    call.block.expect({ type: "element", locator, ...(isOnlyWords && { orToast: true }), timeoutMs });
  }
}

function assert(call: Call): void {
  const { timeout: given, ...selector } = isObject(call.value) ? call.value : { text: call.value, timeout: null };
  const { timeout } = read(call.name, v.object({ timeout: Whole }), { timeout: given });
  if (timeout !== undefined) call.note(`Maestro refuses a timeout on ${call.name}; it is read as extendedWaitUntil`);
  awaitElement(call, selector, call.name === "assertNotVisible", timeout);
}

const PictureEntries = { path: v.string(), cropOn: v.optional(v.unknown()) };

function recording({ name, value, note }: Call): void {
  read(name, options({ path: v.optional(v.string()) }), value, "path");
  if (name === "startRecording") note("startRecording is left out; --video records a whole run");
}

export const CHECK_COMMANDS: Commands = {
  assertVisible: assert,
  assertNotVisible: assert,
  extendedWaitUntil(call) {
    const schema = options({
      ...v.entriesFromList(["visible", "notVisible"], v.optional(v.unknown())),
      timeout: Whole,
    });
    const { visible, notVisible, timeout, optional } = read(call.name, schema, call.value);
    if (!visible && !notVisible) throw new Refusal("invalid", "extendedWaitUntil needs visible or notVisible");
    if (visible) awaitElement(call, visible, false, timeout, optional);
    if (notVisible) awaitElement(call, notVisible, true, timeout, optional);
  },
  waitForAnimationToEnd({ name, value, block }) {
    const { timeout = 15_000 } = read(name, options({ timeout: Whole }), value);
    if (!block.isStopped) block.add({ action: "wait", giveUpAfterMs: Math.max(1, timeout) });
  },
  takeScreenshot({ name, value, block, note }) {
    const { path, cropOn } = read(name, options(PictureEntries), value, "path");
    if (cropOn) note("cropOn: the screenshot is of the whole screen");
    if (block.isStopped) note("a screenshot of the stopped app is left out");
    else block.add({ action: "screenshot", name: path });
  },
  assertScreenshot(call) {
    const schema = options({ ...PictureEntries, thresholdPercentage: Decimal });
    const { path, cropOn, thresholdPercentage = 95, optional } = read(call.name, schema, call.value, "path");
    const words = (
      plainText(call.inputs.withDefaults(path)) ?? unsupported("a baseline's name cannot depend on a variable")
    )
      .replace(/\.png$/i, "")
      .split("/")
      .flatMap((word) => word.replace(/[^\w.-]+/g, "-").replace(/^\W+/, "") || []);
    noteOptional(call, optional);
    call.note("assertScreenshot: run the Journey once, and accept its picture with `taphound baseline approve`");
    call.block.expect({
      type: "screenshot",
      name: words.slice(-5).join("/"),
      ...(!!cropOn && { locator: locatorOf(readSelector("cropOn", cropOn), call) }),
      tolerance: Math.min(0.99, Number((1 - thresholdPercentage / 100).toFixed(6))),
    });
  },
  startRecording: recording,
  stopRecording: recording,
};

import { expect, test } from "bun:test";
import { displayFinding, inputFinding } from "./device-checks.ts";

test.each([
  ["the default AVD", "Physical size: 320x640", "Physical density: 160", "only 320 × 640 dp"],
  ["a zoomed phone", "Physical size: 1080x2400", "Physical density: 420\nOverride density: 540", "only 320 × 711 dp"],
  ["a small phone", "Physical size: 720x1280", "Physical density: 320", undefined],
  ["a tablet on its side", "Physical size: 2560x1600", "Physical density: 320", undefined],
  ["a resized AVD", "Physical size: 320x640\nOverride size: 400x800", "Physical density: 160", undefined],
])("the display of %s", (_, size, density, words) => {
  const { warning, message, fix } = displayFinding(size, density, true);
  expect(warning && { message, fix }).toEqual(
    words && { message: expect.stringContaining(words), fix: expect.stringContaining("--device") },
  );
});

test.each([
  [{}, undefined],
  [{ "ro.mi.os.version.name": "OS2.0", "persist.security.adbinput": "1" }, undefined],
  [{ "ro.miui.ui.version.name": "V140" }, true],
])("input on a phone with %j", (properties, warning) => {
  expect(inputFinding(new Map(Object.entries(properties))).warning).toBe(warning);
});

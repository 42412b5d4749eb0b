import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { textArguments } from "../backends/shell-input.ts";
import { adbServer } from "./adb.ts";
import { shellLine } from "./shell.ts";

const nasty = fc.string({
  unit: fc.oneof(
    fc.constantFrom(..."'\"\\$`!#~*?&;|<>(){}[]= \n\t%s-"),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
  ),
});

test.skipIf(process.platform === "win32")("a real sh hands every quoted word on unchanged", () => {
  fc.assert(
    fc.property(
      fc.array(
        nasty.filter((word) => !word.includes("\0")),
        { minLength: 20, maxLength: 40 },
      ),
      (words) => {
        const { stdout } = Bun.spawnSync(["sh"], { stdin: Buffer.from(`${shellLine("printf", "%s\\0", ...words)}\n`) });
        expect(stdout.toString().split("\0").slice(0, -1)).toEqual(words);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test("the arguments of `input text` spell the text, though it reads %s as a space", () => {
  const text = fc.string({ unit: fc.constantFrom(..."%s a'"), maxLength: 30 });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 5 }), (wanted, perCall) => {
      expect(
        textArguments(wanted, perCall)
          .map((part) => part.replaceAll("%s", " "))
          .join(""),
      ).toBe(wanted);
    }),
    { seed: 1 },
  );
});

test.each([
  [{}, "127.0.0.1", "5037", false],
  [{ ADB_SERVER_SOCKET: "tcp:5040" }, "127.0.0.1", "5040", false],
  [{ ADB_SERVER_SOCKET: "tcp:[::1]:5040" }, "127.0.0.1", "5040", false],
  [{ ADB_SERVER_SOCKET: "tcp:farm.test:5040" }, "farm.test", "5040", true],
  [{ ANDROID_ADB_SERVER_ADDRESS: "farm.test", ANDROID_ADB_SERVER_PORT: "6" }, "farm.test", "6", true],
])("the adb server of %j", (env, host, port, remote) => {
  expect(adbServer(env)).toEqual({ host, port, remote });
});

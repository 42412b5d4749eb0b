import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { escapePattern, quote, shorten } from "../platform/text.ts";
import { Secrets } from "./secrets.ts";

const secretsOf = (variables) => new Secrets(new Map(Object.entries(variables)));
const masked = (secret, text) => secretsOf({ S: secret }).mask(text);
const base64 = (text, encoding = "base64") => Buffer.from(text).toString(encoding);

test.each([
  ["a+b(c", "x A+B(C y", "x ${S} y"],
  ["straße", "STRASSE", "${S}"],
  ['say "hi"\u00a0', quote('say "hi"\u00a0'), '"${S}"'],
  ["p w&d", "shop://x?q=p%20w%26d", "shop://x?q=${S}"],
  ["41112222", "card 4111 2222", "card ${S}"],
  ["41112222", "4111, 2222 or 4111 - 2222", "4111, 2222 or 4111 - 2222"],
  ["two  spaces\there", "two spaces here", "${S}"],
  ["first line\nsecond line", "I Tag: second line", "I Tag: ${S}"],
  ["long-secret-value", shorten("is long-secret-value", 14), "is ${S}…"],
  ["long-secret-value", "so lo… so long", "so lo… so long"],
  ["red fox den", '{"text":"is red fox","match":"startsWith"}', '{"text":"is ${S}","match":"startsWith"}'],
  ["abab", "ababab abababab.", "${S} ${S}."],
  ["hunter2", `Authorization: Basic ${base64("ada:hunter2")}.`, "Authorization: Basic ${S}."],
  ["1234", `pin=${base64("1234")}&x=1`, "pin=${S}&x=1"],
  ["hunter2", "100% of C:\\new &amp; %zz &#99999999; %ed%a0%80", "100% of C:\\new &amp; %zz &#99999999; %ed%a0%80"],
])("%j is masked in %j", (secret, text, expected) => {
  expect(masked(secret, text)).toBe(expected);
});

const json = (text) => JSON.stringify(text).slice(1, -1);
const unicode = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
const ESCAPES = {
  url: encodeURIComponent,
  form: (text) => new URLSearchParams({ q: text }).toString().slice(2),
  json,
  gson: (text) => json(text).replace(/[<>&=']/g, unicode),
  "org.json": (text) => json(text).replaceAll("/", "\\/"),
  "ASCII-only JSON": (text) => json(text).replace(/[^ -~]/g, unicode),
  xml: (text) => text.replace(/[&<>"']/g, (character) => ENTITIES[character]),
  "XML by number": (text) => text.replace(/[&<>"']|[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`),
  "regular expression": escapePattern,
};

const character = fc.constantFrom(..."abnuxAZ0149 /\\&%=+;#\"'<>.é€😀");
const value = fc.array(character, { minLength: 2, maxLength: 20 }).map((middle) => `Qw${middle.join("")}7k`);

test.each(Object.keys(ESCAPES))(
  "a value is found when escaped as %s, and when that is put into JSON or a link",
  (name) => {
    const outer = fc.constantFrom((text) => text, json, encodeURIComponent);
    const property = fc.property(value, outer, (secret, wrap) => {
      expect(masked(secret, `before (${wrap(ESCAPES[name](secret))}) after`)).toBe("before (${S}) after");
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  },
);

test("a value is found in base64 at any offset, in either alphabet, and escaped", () => {
  const around = fc.string({ maxLength: 5 });
  const alphabet = fc.constantFrom("base64", "base64url");
  const outer = fc.constantFrom((text) => text, ESCAPES["org.json"], ESCAPES.gson, encodeURIComponent);
  const property = fc.property(value, around, around, alphabet, outer, (secret, before, after, encoding, wrap) => {
    expect(masked(secret, `(${wrap(base64(before + secret + after, encoding))})`)).toBe("(${S})");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("base64 that is broken into log lines is masked in each", () => {
  const secret = Array.from({ length: 40 }, (_, at) => at * 37).join("x");
  const lines = base64(`ada:${secret}`).match(/.{1,76}/g);
  expect(lines.length).toBeGreaterThan(2);
  expect(masked(secret, lines.map((line) => `I Tag: ${line}\n`).join(""))).toBe("I Tag: ${S}\n".repeat(lines.length));
});

test.each([
  ["shop://login?lang=english&token=abcd", "english abcd login", "english •••• login"],
  ["https://x.test/checkout/a81kd02m#t=Zm9vYmFy", "checkout a81kd02m Zm9vYmFy", "checkout •••• ••••"],
  ["https://ada:p%40ssword@x.test/", "ada p@ssword", "ada ••••"],
  ["Bearer abcdefgh", "Bearer abcdefgh or abcdefgh", "${S} or ••••"],
])("the token in %s is masked on its own", (secret, text, expected) => {
  expect(masked(secret, text)).toBe(expected);
});

test("a stand-in is not masked again", () => {
  const secrets = secretsOf({ PASSWORD: "password", WORD: "word" });
  const once = secrets.mask('resourceId="password" word');
  expect(once).toBe('resourceId="${PASSWORD}" ${WORD}');
  expect(secrets.mask(once)).toBe(once);
  expect(secrets.appearsIn(once)).toBe(false);
});

test("two secrets that overlap leave nothing of either", () => {
  expect(secretsOf({ A: "red-fox", B: "fox-den" }).mask("a red-fox-den, a fox-den")).toBe("a ${A}, a ${B}");
});

test("a secret that is a common word leaves codes and paths alone", () => {
  const data = { status: "passed", logcatPath: "pass.txt", message: "no pass", seen: ["pass"] };
  expect(secretsOf({ S: "pass" }).maskData(data)).toEqual({ ...data, message: "no ${S}", seen: ["${S}"] });
});

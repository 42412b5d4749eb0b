import { expect, test } from "bun:test";
import { quote, shorten } from "../platform/text.ts";
import { Secrets } from "./secrets.ts";

const masked = (secret, text) => new Secrets(new Map([["S", secret]])).mask(text);

test.each([
  ["a+b(c", "x A+B(C y", "x ${S} y"],
  ['say "hi"\u00a0', quote('say "hi"\u00a0'), '"${S}"'],
  ["p w&d", "shop://x?q=p%20w%26d", "shop://x?q=${S}"],
  ["41112222", "card 4111 2222", "card ${S}"],
  ["two  spaces\there", "two spaces here", "${S}"],
  ["first line\nsecond line", "I Tag: second line", "I Tag: ${S}"],
  ["long-secret-value", shorten("is long-secret-value", 14), "is ${S}…"],
])("%j is masked in %j", (secret, text, expected) => {
  expect(masked(secret, text)).toBe(expected);
});

test("a secret that is a common word leaves codes and paths alone", () => {
  const data = { status: "passed", logcatPath: "pass.txt", message: "no pass", seen: ["pass"] };
  expect(new Secrets(new Map([["S", "pass"]])).maskData(data)).toEqual({ ...data, message: "no ${S}", seen: ["${S}"] });
});

import { expect, test } from "bun:test";
import { redactor } from "./redact.ts";

const redact = redactor({
  root: import.meta.dir,
  env: { NPM_TOKEN: "from-the-env", USE_TOKEN: "1", HOME: "/home/someone" },
});

test.each([
  ["login password=hunter2&user=a", "login password=[REDACTED]&user=a"],
  ['log {"apiKey": "a \\" b", "n": 1}', 'log {"apiKey": [REDACTED], "n": 1}'],
  ["{'access_token': 'a b'}", "{'access_token': [REDACTED]}"],
  ["Set-Cookie: a=1; b=2\nnext", "Set-Cookie: [REDACTED]\nnext"],
  ["Authorization: Basic YTpi", "Authorization: [REDACTED]"],
  ["sent Bearer abcdefgh.ijk", "sent Bearer [REDACTED]"],
  ["tool --password hunter2 go", "tool --password [REDACTED] go"],
  ["https://me:pass@example.com/x", "https://me:[REDACTED]@example.com/x"],
  [`got ghp_${"a".repeat(36)}`, "got [REDACTED]"],
  [
    "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----",
    "-----BEGIN PRIVATE KEY-----[REDACTED]-----END PRIVATE KEY-----",
  ],
  ["with from-the-env", "with [REDACTED]"],
])("%s", (text, expected) => expect(redact.text(text)).toBe(expected));

test("ordinary output stays as it is", () => {
  const text = "1 token in /home/someone, tokens: 12, task-runner-with-a-long-name, http://example.com:80/a@b";
  expect(redact.text(text)).toBe(text);
  expect(redact.json('{"max_tokens": 5, "token_count": 2, "has_password": true}').changed).toBe(false);
});

test("JSON keeps its shape", () => {
  const value = { a: [{ cookies: [{ name: "x", value: "y" }], password: 1234 }], log: "token=abc" };
  expect(redact.json(JSON.stringify(value)).value).toEqual({
    a: [{ cookies: "[REDACTED]", password: "[REDACTED]" }],
    log: "token=[REDACTED]",
  });
  expect(redact.json("text")).toBeUndefined();
});

import { expect, test } from "bun:test";
import { linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/platform/hash.ts";
import { workplace } from "./support.ts";

const IMAGE = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0 password=pixels", "latin1");
const FILES = {
  "summary.json": '\ufeff{"headline":"Made it","facts":{"cookie":"a=b"}}',
  "out.json": '{"user":"ada","access_token":"hunter2"}',
  "events.jsonl": '{"password":"hunter2"}\r\n{"n": 1}\r\n',
  "token=name.txt": "using 0123456789\n",
  "card.png": IMAGE,
};

const GO = ["run-backend", "fake.go", "in.json", "--backend-json", '{"kind":"subprocess","target":"bin/go"}'];

/** A bundle that is there already, and a backend that names it and exits with `code`. */
function backendFor(folder, { code = 0, hashOf = sha256 } = {}) {
  const artifacts = Object.entries(FILES).map(([path, text]) => ({ path, sha256: `sha256:${hashOf(text)}` }));
  const manifest = { protocol_version: "preview-bundle/v1", tool: "fake", capability: "fake.go", status: "ok" };
  const files = {
    ...FILES,
    "unlisted.log": "password=hunter2",
    "manifest.json": { ...manifest, artifacts, api_key: "hunter2" },
  };
  const place = workplace({
    ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content])),
    "in.json": {},
    "bin/go": `#!/bin/sh\necho '{"bundle_dir":"${folder}"}'\nexit ${code}\n`,
  });
  return { ...place, go: () => place.json(GO, { env: { DEPLOY_TOKEN: "0123456789" } }) };
}

test.concurrent("a backend's own bundle loses its secrets and stays intact", async () => {
  using place = backendFor(".preview/b");
  place.write("own.txt", "password=mine");
  linkSync(join(place.path, "own.txt"), join(place.path, ".preview/b/hard.txt"));
  symlinkSync(join(place.path, "own.txt"), join(place.path, ".preview/b/soft.txt"));
  place.write(".preview/b/old.log", Buffer.from("caf\xe9 password=hunter2", "latin1"));
  expect((await place.go()).ok).toBe(true);
  const read = (name) => place.read(`.preview/b/${name}`);
  expect(JSON.parse(read("out.json"))).toEqual({ user: "ada", access_token: "[REDACTED]" });
  expect(JSON.parse(read("summary.json").slice(1)).facts).toEqual({ cookie: "[REDACTED]" });
  expect(JSON.parse(read("manifest.json")).api_key).toBe("[REDACTED]");
  expect(read("events.jsonl")).toBe('{"password":"[REDACTED]"}\r\n{"n": 1}\r\n');
  expect(read("token=name.txt")).toBe("using [REDACTED]\n");
  expect([read("unlisted.log"), read("hard.txt")]).toEqual(Array(2).fill("password=[REDACTED]"));
  expect(readFileSync(join(place.path, ".preview/b/old.log"), "latin1")).toBe("caf\xe9 password=[REDACTED]");
  expect(readFileSync(join(place.path, ".preview/b/card.png"))).toEqual(IMAGE);
  expect(place.read("own.txt")).toBe("password=mine");
  expect((await place.json(["inspect", ".preview/b"])).data.problems).toEqual([]);
});

const utf16 = (text) => Buffer.from(text, "utf16le");

test.concurrent("a log in any encoding is redacted in that encoding, and a warning names what cannot be", async () => {
  using place = backendFor(".preview/b");
  const encodings = {
    "le.log": (text) => utf16(`\ufeff登录 ${text}`),
    "be.log": (text) => utf16(`\ufeff${text}`).swap16(),
    "no-mark.log": utf16,
    "nul.log": (text) => Buffer.from(`start\0\0\0\n${text}`),
    "nul-latin1.log": (text) => Buffer.from(`caf\xe9\0\n${text}`, "latin1"),
  };
  for (const [name, encode] of Object.entries(encodings))
    place.write(`.preview/b/${name}`, encode("password=hunter2\r\nok"));
  place.write(
    ".preview/b/mixed.log",
    Buffer.concat([Buffer.from("plain text\n".repeat(9)), utf16("password=hunter2")]),
  );
  const { warnings } = await place.go();
  for (const [name, encode] of Object.entries(encodings)) {
    expect(readFileSync(join(place.path, ".preview/b", name)), name).toEqual(encode("password=[REDACTED]\r\nok"));
  }
  expect(warnings).toEqual([expect.stringMatching(/^card.png, mixed.log may hold a secret/)]);
});

test.concurrent("large numbers keep their digits in a file that is redacted, in the answer and in inspect", async () => {
  using place = backendFor(".preview/b");
  const json = '{"id": 1234567890123456789, "password": "x"}';
  place.write(".preview/b/big.json", json);
  place.write(".preview/b/big.jsonl", json);
  place.write(".preview/b/summary.json", `{"facts": ${json}}`);
  const manifest =
    '"protocol_version":"preview-bundle/v1","tool":"fake","capability":"fake.go","status":"ok","artifacts":[]';
  place.write(".preview/b/manifest.json", `{${manifest},"own":${json}}`);
  const answers = [await place.text(GO), await place.text(["inspect", ".preview/b"])];
  const files = ["big.json", "big.jsonl", "summary.json", "manifest.json"].map((name) =>
    place.read(`.preview/b/${name}`),
  );
  for (const text of [...answers, ...files])
    expect(text).toMatch(/"id": ?1234567890123456789,\s*"password": ?"\[REDACTED]"/);
});

test.concurrent("a bundle with a broken manifest is redacted all the same", async () => {
  using place = backendFor(".preview/b");
  place.write(".preview/b/manifest.json", "{");
  expect((await place.go()).error.type).toBe("invalid_backend_output");
  expect(place.read(".preview/b/out.json")).not.toContain("hunter2");
});

test.concurrent("outside the preview folder, only the listed files are touched", async () => {
  using place = backendFor("mine");
  expect((await place.go()).ok).toBe(true);
  expect(place.read("mine/out.json")).not.toContain("hunter2");
  expect(place.read("mine/unlisted.log")).toBe("password=hunter2");
});

test.concurrent.each([
  ["backend_failed", { code: 3 }, true],
  ["invalid_backend_output", { hashOf: () => sha256("other") }, false],
])("a run that ends in %s is redacted too, and a false hash stays false", async (type, options, intact) => {
  using place = backendFor(".preview/b", options);
  expect((await place.go()).error.type).toBe(type);
  expect(place.read(".preview/b/out.json")).not.toContain("hunter2");
  expect((await place.json(["inspect", ".preview/b"])).ok).toBe(intact);
});

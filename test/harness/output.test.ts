import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../mcp/support.ts";
import { bundleFile, ECHO, manifest, workplace } from "./support.ts";

const BIG = "1234567890123456789";

/** A project whose capability demo.print prints `content`. */
function printing(content, backend = {}) {
  return workplace({ content, ".taphound/tools/demo.json": manifest({ print: { target: "cat content", backend } }) });
}

const artifactOf = ({ data }) => readFileSync(join(data.bundle_dir, data.artifact));

test.concurrent("numbers keep their digits in the answer, the summary and the artifact, on MCP too", async () => {
  using place = printing(`{"id": ${BIG}, "deep": [-${BIG}, 0.${BIG}123, 1e400, 1.5], "token": "x"}`);
  const exact = `{"id":${BIG},"deep":[-${BIG},0.${BIG}123,1e400,1.5],"token":"[REDACTED]"}`;
  const text = await place.text(["run", "demo.print", "-"], { stdin: "{}" });
  expect(text).toContain(`"data":{"id":${BIG},`);
  expect(text).toContain(`"output":${exact}`);
  const answer = JSON.parse(text);
  expect(String(artifactOf(answer)).replace(/\s/g, "")).toBe(exact);
  expect(bundleFile(answer, "summary.json")).toContain(BIG);
  await using mcp = await connect(place.path);
  expect((await mcp.result("demo__print", {})).content[0].text).toContain(exact);
});

test.concurrent("a large number in the input reaches the program whole, or is refused", async () => {
  const properties = { id: { type: "integer" }, more: { default: true } };
  using place = workplace({
    "bin/say": ECHO,
    ".taphound/tools/demo.json": manifest({
      say: { target: "bin/say {id}", properties },
      show: { target: "cat {input}", properties },
    }),
  });
  await using mcp = await connect(place.path);
  const refused = await mcp.result("demo__say", { id: Number(BIG) });
  expect([refused.structuredContent.error.type, place.has("bin/ran")]).toEqual(["invalid_input", false]);
  const stdin = `{"id": ${BIG}}`;
  expect(await place.text(["run", "demo.say", "-"], { stdin })).toContain(`"args":["${BIG}"]`);
  expect(await place.text(["run", "demo.show", place.write("in.json", stdin)])).toContain(`"id":${BIG}`);
});

test.concurrent.each([
  ["the start of a PNG", Buffer.from("89504e47ff00", "hex"), "print.bin"],
  ["every byte", Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), "print.bin"],
  ["Latin-1", Buffer.from("caf\xe9", "latin1"), "print.bin"],
  ["ASCII with NUL and escape", Buffer.from("a\0\x1b[0m"), "print.bin"],
  ["text with a byte order mark and CRLF", Buffer.from("\ufeffa;é\r\n"), "print.txt"],
])("%s reaches the artifact byte for byte", async (_, bytes, name) => {
  using place = printing(bytes);
  const answer = await place.run("demo.print");
  expect([answer.ok, answer.data.artifact, artifactOf(answer)]).toEqual([true, `artifacts/${name}`, bytes]);
  expect("output" in answer.data).toBe(name.endsWith(".txt"));
  expect((await place.json(["inspect", answer.data.bundle_dir])).ok).toBe(true);
});

test.concurrent.each(["head -c 70000000 /dev/zero", "sh -c 'yes >&2'"])(
  "`%s` is an error that states the limit",
  async (target) => {
    using place = workplace({ ".taphound/tools/demo.json": manifest({ flood: { target } }) });
    const { exitCode, error } = await place.run("demo.flood");
    expect([exitCode, error.type]).toEqual([1, "invalid_backend_output"]);
    expect(error.message).toContain("limit of 64 MiB");
  },
);

const TOKEN = 'my w0rd/&="xyz!';
const ENV = { API_TOKEN: TOKEN, TAPHOUND_VAR_PIN: "4821", DB_PASSWORD: "pw-é7", USE_TOKEN: "true" };

test.concurrent.each([
  ["pin is 4821.", "pin is [REDACTED]."],
  ["4821", '"[REDACTED]"\n'],
  ['{"n": 4821, "4821": true}', '{\n  "[REDACTED]": true,\n  "n": "[REDACTED]"\n}\n'],
  [`GET /?q=${encodeURIComponent(TOKEN)} done`, "GET /?q=[REDACTED] done"],
  [`sent ${new URLSearchParams({ q: TOKEN })}`, "sent q=[REDACTED]"],
  [`log ${JSON.stringify(TOKEN)}`, 'log "[REDACTED]"'],
  [`as ${btoa(`ada:${TOKEN}`)}`, "as [REDACTED]"],
  ["short pw-é7, and true", "short [REDACTED], and true"],
  ["48\x1b[1m21 in colour", "[REDACTED] in colour"],
  [Buffer.from("pin 4821", "utf16le"), Buffer.from("pin [REDACTED]", "utf16le")],
])("the variables' values are redacted in %j", async (printed, expected) => {
  using place = printing(printed);
  const answer = await place.run("demo.print", {}, [], { env: ENV });
  expect(artifactOf(answer)).toEqual(Buffer.from(expected));
  expect(JSON.stringify({ ...answer.data, bundle_dir: "" })).not.toMatch(/4821|w0rd/);
});

test.concurrent("the project's Journeys say which of their variables are secret", async () => {
  using place = printing("shoes for 737");
  const variables = { QUERY: {}, CVV: { secret: true } };
  place.write(".taphound/journeys/pay.json", { version: 1, name: "pay", variables, steps: [{ action: "wait" }] });
  const env = { TAPHOUND_VAR_QUERY: "shoes", TAPHOUND_VAR_CVV: "737" };
  expect((await place.run("demo.print", {}, [], { env })).data.output).toBe("shoes for [REDACTED]");
});

test.concurrent("a secret deep in the input is redacted where the program repeats it", async () => {
  using place = printing("logged in with s3cr3t-value");
  const answer = await place.run("demo.print", {}, []);
  expect(answer.data.output).toContain("s3cr3t-value");
  place.write(".taphound/tools/demo.json", manifest({ print: { target: "cat content", properties: { login: {} } } }));
  const redacted = await place.run("demo.print", { login: { passwords: ["s3cr3t-value"] } });
  expect(redacted.data.output).toBe("logged in with [REDACTED]");
});

test.concurrent("git ignores the preview folder, unless it is one that the user made", async () => {
  using place = printing("hi");
  place.write("mine/notes.txt", "");
  for (const flags of [[], ["--preview-dir", "out/new"], ["--preview-dir", "mine"]])
    await place.run("demo.print", {}, flags);
  const status = await Bun.$`git init -q && git status --porcelain .preview out mine`.cwd(place.path).text();
  expect(status.match(/\S+$/gm)).toEqual(["mine/"]);
  expect(place.has("mine/.gitignore")).toBe(false);
});

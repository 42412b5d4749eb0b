// The CPU time that masking a large log takes. Each sample builds its search anew, as a run does.
import { Secrets } from "../../src/secrets/secrets.ts";
import { median } from "./measure.ts";
import { milliseconds, printTable, target } from "./output.ts";

const LOG_BYTES = 10_000_000;
const LIMIT_MS = 1_000;

const VALUES = Array.from({ length: 10 }, (_, at) =>
  at % 2 ? `tok${at}Abcdef${at * 7919}xyz` : `my w0rd/&=${at}xyz!`,
);

const ENCODINGS = [
  (value) => value,
  (value) => new URLSearchParams({ q: value }).toString(),
  (value) => value.replaceAll("&", "\\u0026"),
  (value) => value.replaceAll("&", "&amp;"),
  (value) => Buffer.from(`ada:${value}`).toString("base64"),
];

/** Every line has escapes and an ellipsis, and one in a hundred holds a secret. */
function makeLog() {
  const lines = [];
  for (let bytes = 0, at = 0; bytes < LOG_BYTES; at++) {
    const turn = at / 100;
    const secret = at % 100 === 0 ? ENCODINGS[Math.floor(turn / 10) % ENCODINGS.length](VALUES[turn % 10]) : "none";
    const body = JSON.stringify(JSON.stringify({ id: at, name: 'red "shoes"' }));
    lines.push(`01-02 12:00:00.123  1234  1250 I Shop.Net: loading… GET /a?q=red%20shoes ${body} auth ${secret}\n`);
    bytes += lines.at(-1).length;
  }
  return { text: lines.join(""), secretCount: Math.ceil(lines.length / 100) };
}

export async function masking({ runs }) {
  const { text, secretCount } = makeLog();
  const samples = Array.from({ length: runs }, () => {
    const before = process.cpuUsage();
    const masked = new Secrets(new Map(VALUES.map((value, at) => [`S${at}`, value]))).mask(text);
    const { user, system } = process.cpuUsage(before);
    const found = masked.match(/\$\{S\d\}/g)?.length;
    if (found !== secretCount) throw new Error(`${found} of ${secretCount} secrets were masked.`);
    return (user + system) / 1000;
  });
  printTable(`Masking ten secrets in 10 MB of log, median of ${runs}`, [
    { "Secrets masked": secretCount, CPU: milliseconds(median(samples)), "The first, cold": milliseconds(samples[0]) },
  ]);
  return [target("Masking 10 MB of log, in seconds of CPU", median(samples) / LIMIT_MS, 1)];
}

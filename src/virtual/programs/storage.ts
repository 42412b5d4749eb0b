import { complain, type Program, printLines, unsimulated } from "../shell/program.ts";
import { Shell } from "../shell/shell.ts";

/** Only the media store. As on Android, it exits 0 after an error too. */
export const content: Program = async ([command = "", ...args], io, device) => {
  await device.timing.spend("startRuntime", io.signal);
  const { mediaStore, files, api } = device;
  const option = (name: string): string => (args.includes(name) ? (args[args.indexOf(name) + 1] ?? "") : "");
  const refuse = (exception: string): number => complain(io, `Error while accessing provider:media\n${exception}`, 0);
  if (!option("--uri").startsWith("content://media")) return unsimulated(["content", command, ...args], io, device);
  if (command === "call") {
    if (api < 30) return refuse("java.lang.NullPointerException");
    const uri = mediaStore.scan(option("--arg"))
      ? `content://media/external_primary/file/${mediaStore.rows.size}`
      : "null";
    return io.stdout(`Result: Bundle[{android.intent.extra.STREAM=${uri}}]\n`);
  }
  const path = /^_data='((?:[^']|'')*)'$/.exec(option("--where"))?.[1]?.replaceAll("''", "'");
  if (path === undefined) return refuse("android.database.sqlite.SQLiteException: syntax error");
  if (command === "query")
    return printLines(io.stdout, [mediaStore.rows.has(path) ? "Row: 0 _id=1" : "No result found."]);
  if (command !== "delete") return unsimulated(["content", command, ...args], io, device);
  if (mediaStore.rows.delete(path)) files.remove(path);
  return 0;
};

export const runAs: Program = ([packageName = "", ...args], io, device) => {
  const installed = device.packages.installed.get(packageName);
  if (!installed) return complain(io, `run-as: unknown package: ${packageName}`);
  if (!installed.app?.debuggable) return complain(io, `run-as: package not debuggable: ${packageName}`);
  const command = args[0] === "--user" ? args.slice(2) : args;
  return new Shell(device, new AbortController()).execute(command, { ...io, runsAs: packageName });
};

/** The child process of a `script` backend: TapHound's own runtime, running a project's JavaScript or TypeScript file. */
import process from "node:process";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

/**
 * A default export is called with the input, and what it returns is printed. A file without one is a plain program, which
 * reads the input from stdin and ends by itself.
 */
export async function runScript([path = ""]: readonly string[]): Promise<void> {
  process.argv.splice(1, Number.POSITIVE_INFINITY, path);
  try {
    const { default: main } = await import(pathToFileURL(path).href);
    if (typeof main !== "function") return;
    // Stdout is for the answer alone.
    console.log = console.info = console.debug = console.error;
    const answer = await main(JSON.parse(await text(process.stdin)));
    await new Promise((written) => process.stdout.write(`${JSON.stringify(answer) ?? "{}"}\n`, written));
    // A connection that it left open must not keep the step waiting.
    process.exit();
  } catch (error) {
    await new Promise((written) => process.stderr.write(`${describe(error, path)}\n`, written));
    process.exit(1);
  }
}

/** The runtime's own report would quote the source, which may hold a password. */
function describe(error: unknown, path: string): string {
  const { message = error, stack, errors } = Object(error) as Partial<AggregateError>;
  const causes = Array.isArray(errors) ? errors.map((each) => `; ${each?.message ?? each}`).join("") : "";
  const line = stack?.split(`${path}:`)[1]?.match(/^\d+/);
  return `${message}${causes}${line ? ` (line ${line[0]})` : ""}`;
}

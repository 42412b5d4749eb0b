/** Finds the flows that `maestro test` would run. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { type FlowFile, looksLikeFlow, readHeader } from "../../journey/maestro/flow-file.ts";
import { parseWorkspaceConfig } from "../../journey/maestro/workspace-config.ts";
import { Failure } from "../../platform/failure.ts";
import { listFiles } from "../../platform/files.ts";
import { firstOf } from "../../platform/text.ts";
import { readText } from "../json-file.ts";
import { PATH_HINT } from "../missing.ts";

const MAX_FLOW_BYTES = 1024 * 1024;

export interface Tests {
  /** The workspace's folder. */
  folder: string;
  /** `order` is its place in `executionOrder`, from 1. */
  tests: { path: string; order?: number }[];
  /** The other YAML files. */
  others: string[];
}

export function flowText(path: string): string {
  return readText(path, { maxBytes: MAX_FLOW_BYTES });
}

export function findTests(from: string, readFlow: (path: string) => FlowFile): Tests {
  const stat = statSync(from, { throwIfNoEntry: false });
  if (!stat) throw new Failure("CONFIG_INVALID", `${from} does not exist.`, { hint: PATH_HINT });
  if (!stat.isDirectory()) return { folder: dirname(from), tests: [{ path: from }], others: [] };
  const configPath = ["config.yaml", "config.yml"].map((name) => join(from, name)).find(existsSync);
  const config = parseWorkspaceConfig(configPath ? flowText(configPath) : "", configPath ?? "");
  const files = listFiles(from, (entry) =>
    entry.isDirectory() ? !["node_modules", ".git"].includes(entry.name) : /\.ya?ml$/i.test(entry.name),
  );
  const flows = files.filter((file) => !/(^|\/)config\.ya?ml$/.test(file) && mayBeFlow(join(from, file)));
  const tests = flows.filter(config.takes).flatMap((file) => {
    const path = join(from, file);
    const header = headerOf(path, readFlow);
    if (header && !config.takesTags(header.tags ?? [])) return [];
    return [{ path, order: config.order.indexOf(header?.name || basename(path, extname(path))) + 1 || undefined }];
  });
  if (tests.length === 0) {
    const folders = firstOf([...new Set(flows.map((file) => dirname(file)))], 10).join(", ");
    const rule = configPath ? `${basename(configPath)} selects none` : "Maestro runs only a folder's top level";
    throw new Failure("CONFIG_INVALID", `There is no Maestro test in ${from}${folders ? `: ${rule}` : ""}.`, {
      hint: folders
        ? `Name a folder that holds tests, or list them under \`flows\` in config.yaml. Flows are in: ${folders}.`
        : "Name a flow, or a folder of .yaml files that start with appId.",
    });
  }
  const chosen = new Set(tests.map(({ path }) => path));
  return { folder: from, tests, others: files.map((file) => join(from, file)).filter((path) => !chosen.has(path)) };
}

/** Undefined for a broken flow, which is then refused by name and not skipped. */
function headerOf(path: string, readFlow: (path: string) => FlowFile): ReturnType<typeof readHeader> | undefined {
  try {
    return readHeader(readFlow(path));
  } catch {
    return undefined;
  }
}

/** A file that cannot be read might be a flow. */
function mayBeFlow(path: string): boolean {
  try {
    return looksLikeFlow(flowText(path));
  } catch {
    return true;
  }
}

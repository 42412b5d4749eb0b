import { readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import * as v from "valibot";
import { StepSchema } from "../../journey/step-schema.ts";
import { listFiles } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { snapshotText } from "../proposal/snapshot.ts";
import { type SessionStore, STATE_FILE } from "../session/store.ts";
import type { JourneyVariables } from "./variables.ts";

const MaybeStepSchema = v.looseObject({ action: v.string(), binding: v.optional(v.unknown()) });
const FileHashSchema = v.strictObject({ path: v.string(), sha256: v.string() });

/**
 * Masks a session's saved files again. A text may have been typed or shown before a step made a secret of it.
 * If it is found, the pictures are removed, since nothing says where in them it stands.
 */
export function maskSavedFiles(store: SessionStore, variables: JourneyVariables): void {
  const { folder, session } = store;
  const pending = `${session.pendingConfirmation?.challengeId}.json`;
  const paths = listFiles(folder, ({ name }) => ![STATE_FILE, pending].includes(name) && !name.endsWith(".tmp"));
  const masked = new Map<string, string>();
  // An attempt's result.json holds the hashes of the files beside it, so it comes after them.
  const isResult = (path: string): number => Number(posix.basename(path) === "result.json");
  for (const path of paths.filter((path) => !isPicture(path)).sort((a, b) => isResult(a) - isResult(b))) {
    const text = readFileSync(join(folder, path), "utf8");
    const next = path.endsWith(".json") ? maskJson(text, variables, masked) : variables.secrets.mask(text);
    if (next !== text) masked.set(path, next);
  }
  // The pictures go first: after a kill, the next call must still find a reason to remove them.
  if (masked.size > 0) for (const path of paths.filter(isPicture)) rmSync(join(folder, path));
  for (const [path, text] of masked) store.addFile(path, text);
}

function isPicture(path: string): boolean {
  return path.endsWith(".png");
}

/** Gives `text` itself if it holds no secret, and no hash of a file in `masked`. */
function maskJson(text: string, variables: JourneyVariables, masked: ReadonlyMap<string, string>): string {
  const revive = (_: string, value: unknown): unknown => {
    if (v.is(FileHashSchema, value)) {
      const content = masked.get(value.path);
      return content === undefined ? value : { ...value, sha256: sha256(content) };
    }
    if (!v.is(MaybeStepSchema, value)) return value;
    const { binding: _binding, ...rest } = value;
    const step = v.safeParse(StepSchema, rest);
    const concealed = step.success && variables.conceal(step.output);
    return concealed && JSON.stringify(concealed) !== JSON.stringify(step.output) ? { ...value, ...concealed } : value;
  };
  const data: object = variables.secrets.maskData(JSON.parse(text, revive));
  return JSON.stringify(data) === JSON.stringify(JSON.parse(text)) ? text : snapshotText(data);
}

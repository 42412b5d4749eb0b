import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../journey/template.ts";
import { mayLearnSecrets } from "../journey/variable-uses.ts";
import { fillVariables } from "../journey/variables.ts";
import { type FileContent, writeFileAtomic } from "../platform/files.ts";
import type { FinishedRun, RunPlan } from "../replay/index.ts";
import { NO_VIDEO_NOTE, type Report } from "../report/report.ts";
import { REPORT_FILE, runFolderFiles } from "../report/run-folder.ts";
import { maskLayout } from "../secrets/evidence.ts";
import { maskImage } from "../secrets/image.ts";
import { secretPartOf, type WordMap } from "../secrets/picture.ts";
import { Secrets } from "../secrets/secrets.ts";
import { typedTexts } from "../secrets/typed-text.ts";

/** What one Journey typed may still be on the screen or in the log during another, so each masks the secrets of all. */
export function shareSecrets<Planned extends { path: string; plan: RunPlan }>(journeys: readonly Planned[]): Planned[] {
  const owners = new Map(
    journeys.flatMap(({ path, plan }) =>
      [...plan.secrets].map(([name, value]) => [value, `${name} of ${path}`] as const),
    ),
  );
  // Named with their Journey, since two may give one name different defaults.
  const shared = [...owners].map(([value, name]) => [name, value] as const);
  const passwords = [...new Set(journeys.flatMap(({ plan }) => plan.passwords))];
  return journeys.map((journey) => ({
    ...journey,
    plan: { ...journey.plan, secrets: new Map([...journey.plan.secrets, ...shared]), passwords },
  }));
}

/** What is kept of a saved run, in case a password that it did not know turns up. */
interface SavedRun {
  directory: string;
  variables: RunPlan["secrets"];
  passwordCount: number;
  paths: string[];
  wordMaps: Map<string, WordMap>;
}

/**
 * The passwords that only a run can tell, by finding that the field it types into is a password's, and the secrets that steps bring back. Later runs start
 * with them. Runs that were saved before, or that ran beside it on another device, are masked again.
 */
export class SuitePasswords {
  readonly #passwords = new Set<string>();
  readonly #saved: SavedRun[] = [];
  /** All that could turn out to be a password. Undefined if that cannot be told beforehand. */
  readonly #typed: Secrets | undefined;

  constructor(plans: readonly RunPlan[]) {
    const typed = plans.flatMap(({ journey, values }) => typedTexts(journey.steps).map((text) => ({ text, values })));
    const isOpen =
      plans.some(({ journey }) => mayLearnSecrets(journey)) ||
      typed.some(({ text, values }) => namesIn(text).some((name) => !values.has(name)));
    const texts = typed.map(({ text, values }) => fillVariables(text, values));
    this.#typed = isOpen ? undefined : new Secrets(new Map(), texts);
  }

  addTo(plan: RunPlan): RunPlan {
    return { ...plan, passwords: [...plan.passwords, ...this.#passwords] };
  }

  remember(directory: string, plan: RunPlan, { passwords, files, wordMaps }: FinishedRun): void {
    for (const password of passwords) this.#passwords.add(password);
    this.#saved.push({
      directory,
      variables: plan.secrets,
      passwordCount: passwords.length,
      paths: [...files.keys()],
      wordMaps: new Map(
        [...wordMaps].map(([path, words]) => [path, this.#typed ? secretPartOf(words, this.#typed) : words]),
      ),
    });
  }

  secretsOf(variables: RunPlan["secrets"]): Secrets {
    return new Secrets(variables, this.#passwords);
  }

  /** A folder that cannot be rewritten must not cost the others, or the verdicts. */
  maskSavedRuns(onError: (directory: string, error: unknown) => void): void {
    for (const run of this.#saved.filter(({ passwordCount }) => passwordCount < this.#passwords.size)) {
      run.passwordCount = this.#passwords.size;
      try {
        maskFolder(run, this.secretsOf(run.variables));
      } catch (error) {
        onError(run.directory, error);
      }
    }
  }
}

function maskFolder({ directory, paths, wordMaps }: SavedRun, secrets: Secrets): void {
  const old = new Map(
    paths
      .filter((path) => existsSync(join(directory, path)))
      .map((path) => {
        const bytes = readFileSync(join(directory, path));
        return [path, wordMaps.has(path) ? bytes : bytes.toString()];
      }),
  );
  const mask = (path: string, content: FileContent): FileContent => {
    if (typeof content === "string")
      return path.endsWith(".json") ? maskLayout(content, secrets) : secrets.mask(content);
    return maskImage(content, wordMaps.get(path) as WordMap, secrets);
  };
  const files = new Map([...old].map(([path, content]) => [path, mask(path, content)]));
  const changed = paths.some((path) => files.get(path) !== old.get(path));
  const saved: Report = JSON.parse(readFileSync(join(directory, REPORT_FILE), "utf8"));
  const report = secrets.maskData(saved);
  if (!changed && JSON.stringify(report) === JSON.stringify(saved)) return;
  if (report.video?.some(({ path }) => files.get(path)?.length === 0)) {
    for (const { path } of report.video) {
      files.delete(path);
      rmSync(join(directory, path));
    }
    report.video = undefined;
    report.notes.push(NO_VIDEO_NOTE);
  }
  // The page, the summaries and the list of hashes are all made from these.
  for (const [path, content] of runFolderFiles({ report, files }, directory).files) {
    writeFileAtomic(join(directory, path), content);
  }
}

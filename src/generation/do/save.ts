import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import type { Step } from "../../journey/step-schema.ts";
import { bringsAppBack } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import { jsonText } from "../../platform/files.ts";
import { envNameOf } from "../../platform/runtime.ts";
import { writeUserFile } from "../../platform/user-file.ts";
import { loadJourney, sidecarPath } from "../../workspace/journeys/file.ts";
import { parseJson, readText } from "../../workspace/json-file.ts";
import { outputPathOf } from "../finalize/destination.ts";
import { type JourneyVariables, withoutUnusedSecrets } from "../secrets/variables.ts";

/** The file of `--save`. */
export interface OpenJourney {
  path: string;
  existing: Journey | undefined;
}

export interface Saved {
  journeyPath: string;
  stepsSaved: number;
  warnings: string[];
}

/** Fails, before any step has run, if steps cannot be appended to the file. */
export function openJourney(root: string, given: string): OpenJourney {
  const path = join(root, outputPathOf(root, given, "--save"));
  if (existsSync(sidecarPath(path, "resolve"))) {
    throw new Failure(
      "CONFIG_INVALID",
      `--save ${given} is made from Flows, and would lose the steps when they change.`,
      {
        hint: "Save to another file, and move the steps into a Flow or a source.",
      },
    );
  }
  return { path, existing: isEmpty(path) ? undefined : loadJourney(path).journey };
}

function isEmpty(path: string): boolean {
  return !statSync(path, { throwIfNoEntry: false })?.size;
}

/** Appends to the file as it is now, and keeps its comments and its layout. */
export function appendSteps(
  { path }: OpenJourney,
  passed: readonly Step[],
  { variables, launched }: { variables: JourneyVariables; launched: boolean },
): Saved | undefined {
  const [first] = passed;
  if (!first) return undefined;
  const file = isEmpty(path) ? undefined : loadJourney(path);
  const last = file?.journey.steps.at(-1);
  // An earlier step may hold a text that a later one typed as a password.
  const concealed = variables.conceal([...passed]);
  const steps: Step[] = last && launched ? [{ action: "relaunch" }, ...concealed] : concealed;
  const draft = { settings: { variables: variables.declared }, stepSecrets: Object.keys(variables.declared) };
  const used = withoutUnusedSecrets({ ...draft, candidateSteps: steps }).settings.variables;
  const added = Object.entries(used ?? {}).filter(([name]) => !file?.journey.variables?.[name]);
  const text = file
    ? edited(readText(path), [
        ...added.map(([name, declared]): Addition => [["variables", name], declared]),
        ...steps.map((step): Addition => [["steps", -1], step]),
      ])
    : jsonText({ version: 1, name: basename(path, ".json"), variables: used, steps });
  parseJourney(parseJson(text, path), `${path}, with the new steps`);
  writeUserFile(path, text, { force: true });

  const [ended, begun] = [last?.activity?.after, first.activity?.before];
  const goesOn = launched || bringsAppBack(first);
  const warnings = [
    ...added.filter(([, { secret }]) => secret).map(([name]) => `Set ${envNameOf(name)} for \`verify\`: it is secret.`),
    !last && !goesOn && "A replay begins with a launch, and these steps did not. Check them with `verify`.",
    !goesOn &&
      ended &&
      begun &&
      ended !== begun &&
      `The Journey ended on ${ended}, but the new steps begin on ${begun}.`,
    file?.provenance === "published" && "The Journey was published, and now counts as edited.",
  ];
  return { journeyPath: path, stepsSaved: steps.length, warnings: warnings.filter((line) => typeof line === "string") };
}

type Addition = [path: JSONPath, value: unknown];

function edited(text: string, additions: readonly Addition[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  return additions.reduce(
    (now, [path, value]) => applyEdits(now, modify(now, path, value, { formattingOptions })),
    text,
  );
}

import { type Component, isActivity } from "../../device/parse/activities.ts";
import { Failure } from "../../platform/failure.ts";

/** Libraries that give a debug build a second icon. */
const DEBUG_LIBRARY = /^(leakcanary|com\.squareup\.leakcanary|com\.github\.moduth\.blockcanary|com\.chuckerteam)\./;

/** What to start, given the app's launcher entries and the Activity that the config names, if it names one. */
export function activityToStart(
  packageName: string,
  entries: readonly Component[],
  named: string | undefined,
): { activity: string; launcher: boolean } {
  if (named) {
    // An alias's target need not be exported, so it is started through the alias.
    const entry = entries.find(({ activity }) => activity === named) ?? entries.find((each) => isActivity(each, named));
    return { activity: entry?.activity ?? named, launcher: entry !== undefined };
  }
  const own = ownEntries(entries);
  // Several icons may all open one Activity.
  if (own[0] && new Set(own.map(({ activity, target }) => target ?? activity)).size === 1)
    return { activity: own[0].activity, launcher: true };
  const found = own.length > 0 ? `: it has ${own.map(({ activity }) => activity).join(" and ")}` : "";
  throw new Failure("CONFIG_INVALID", `${packageName} has no single launcher Activity on this device${found}.`, {
    hint: "Set `run.activity` in the config, or pass --activity.",
  });
}

export function ownEntries(entries: readonly Component[]): Component[] {
  return entries.filter(({ activity }) => !DEBUG_LIBRARY.test(activity));
}

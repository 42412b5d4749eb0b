export interface Component {
  packageName: string;
  /** The full class name, or the full name of an `activity-alias`. */
  activity: string;
  /** The class that an alias stands for. */
  target?: string;
}

/** An Activity that was started through an alias goes by both names. */
export function isActivity({ activity, target }: Component, name: string): boolean {
  return activity === name || target === name;
}

/** The lines of `dumpsys activity activities` that are read here. */
export const ACTIVITY_LINES = "ResumedActivity|mKeyguardShowing=|Hist +#|mActivityComponent=|realActivity=|nowVisible=";

export interface ActivityRecord extends Component {
  inFront: boolean;
  /** Its own windows are drawn and shown. A splash screen does not count. */
  visible: boolean;
}

/** `pkg/.Name` means `pkg.Name`; any other class may lie in another package. */
export function parseComponent(text: string): Component | undefined {
  const [, packageName, name] = /([\w.]+)\/([\w.$]+)/.exec(text) ?? [];
  if (!packageName || !name) return undefined;
  return { packageName, activity: name.startsWith(".") ? packageName + name : name };
}

/**
 * The one `ResumedActivity: ` line is for the focused display; the per-task and per-display lines (`mResumedActivity`,
 * `topResumedActivity`) stand in only where it is missing.
 */
function resumedRecord(text: string): string {
  const line = /^\s*ResumedActivity: (Activity.*)/m.exec(text) ?? /ResumedActivity[:=] ?(Activity.*)/.exec(text);
  return line?.[1]?.trim() ?? "";
}

/** Reads each task's Activities from `dumpsys activity activities`. A record has the name by which it was started. */
export function parseActivityRecords(text: string): ActivityRecord[] {
  const [resumedHash] = resumedRecord(text).split(" ", 1);
  return text
    .split(/Hist +#\d+: /)
    .slice(1)
    .flatMap((block) => {
      const component = parseComponent(block);
      if (!component) return [];
      const real = parseComponent(/(?:mActivityComponent|realActivity)=(.*)/.exec(block)?.[1] ?? "")?.activity;
      return {
        ...component,
        ...(real && real !== component.activity && { target: real }),
        inFront: block.startsWith(`${resumedHash} `),
        visible: block.includes("nowVisible=true"),
      };
    });
}

/** Reads `dumpsys activity activities`. */
export function parseActivities(text: string): { foreground: Component | undefined; keyguard: boolean } {
  const resumed = parseComponent(resumedRecord(text));
  const target = parseActivityRecords(text).find(({ inFront }) => inFront)?.target;
  return {
    foreground: resumed && target ? { ...resumed, target } : resumed,
    keyguard: text.includes("mKeyguardShowing=true"),
  };
}

/** Reads `cmd package query-activities`. Each match names its Activity first, and its Application later. */
export function parseLauncherEntries(text: string, packageName: string): Component[] {
  return text
    .split(/^ *ActivityInfo:/m)
    .slice(1)
    .flatMap((block) => {
      const activity = /^ *name=(\S+)/m.exec(block)?.[1];
      const target = / targetActivity=(\S+)/.exec(block)?.[1] ?? "null";
      return activity ? { packageName, activity, ...(target !== "null" && { target }) } : [];
    });
}

/** Why `am start` started nothing. Up to API 34 it exits 0 all the same. Android repeats the link, cut short, and that may show part of a secret, so it is left out. */
export function parseStartError(text: string): string | undefined {
  return /^(?:Error: |java\.lang\.\w+: |Security exception: )(.*)/m
    .exec(text)?.[1]
    ?.replace(/ dat=\S+/, "")
    .trim();
}

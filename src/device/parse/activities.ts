export interface Component {
  packageName: string;
  /** The full class name. */
  activity: string;
}

/** `pkg/.Name` means `pkg.Name`; any other class may lie in another package. */
export function parseComponent(text: string): Component | undefined {
  const [, packageName, name] = /([\w.]+)\/([\w.$]+)/.exec(text) ?? [];
  if (!packageName || !name) return undefined;
  return { packageName, activity: name.startsWith(".") ? packageName + name : name };
}

/**
 * Reads `dumpsys activity activities`. The one `ResumedActivity: ` line is for the focused display; the per-task
 * and per-display lines (`mResumedActivity`, `topResumedActivity`) stand in only where it is missing.
 */
export function parseActivities(text: string): { foreground: Component | undefined; keyguard: boolean } {
  const record = /^\s*ResumedActivity: (Activity.*)/m.exec(text) ?? /ResumedActivity[:=] ?(Activity.*)/.exec(text);
  return { foreground: parseComponent(record?.[1] ?? ""), keyguard: text.includes("mKeyguardShowing=true") };
}

/** Reads `cmd package resolve-activity --brief`: undefined for "No activity found", or the system's chooser. */
export function parseLauncher(text: string): Component | undefined {
  const component = parseComponent(text.trim().split("\n").at(-1) ?? "");
  return component?.packageName === "android" ? undefined : component;
}

/** Why `am start` started nothing. Up to API 34 it exits 0 all the same. Android repeats the link, cut short, and that may show part of a secret, so it is left out. */
export function parseStartError(text: string): string | undefined {
  return /^(?:Error: |java\.lang\.\w+: |Security exception: )(.*)/m
    .exec(text)?.[1]
    ?.replace(/ dat=\S+/, "")
    .trim();
}

export interface PackageInfo {
  versionName?: string;
  versionCode?: number;
  /** As the device prints it, in its own time zone. */
  lastUpdateTime?: string;
  /** Undefined when other apps share it, so that it does not tell this app's log lines from theirs. */
  ownUid?: number;
  /** Those that it requests. */
  permissions: string[];
  /** By user id, the permissions that it holds. Only the users who have it installed are listed. */
  users: Map<string, string[]>;
  /** The device has more than one user or profile. */
  severalUsers: boolean;
}

/** Reads `dumpsys package PKG`: undefined when the package is not installed. */
export function parsePackage(text: string, packageName: string): PackageInfo | undefined {
  const start = text.indexOf(`Package [${packageName}]`);
  if (start < 0) return undefined;
  // An updated system app is printed twice, the live one first.
  const [block = ""] = text.slice(start).split(/\n(?=\S)/, 1);
  if (/\binstalled=false/.test(block) && !/\binstalled=true/.test(block)) return undefined;
  const value = (pattern: RegExp): string | undefined => pattern.exec(block)?.[1]?.trim();
  const number = (pattern: RegExp): number | undefined => (value(pattern) ? Number(value(pattern)) : undefined);
  const uid = number(/\b(?:userId|appId)=(\d+)/) ?? 0;
  const requested = value(/^ {4}requested permissions:\r?\n((?: {6}.*\r?\n?)*)/m) ?? "";
  const [forAll = "", ...forEach] = block.split(/^ {4}User (?=\d+: .*\binstalled=)/m);
  const grantedIn = (part: string): string[] => part.match(/[\w.]+(?=: granted=true)/g) ?? [];
  const having = forEach.filter((part) => /^.*\binstalled=true/.test(part));
  return {
    users: new Map(
      having.map((part) => [part.slice(0, part.indexOf(":")), [...grantedIn(forAll), ...grantedIn(part)]]),
    ),
    severalUsers: forEach.length > 1,
    versionName: value(/\bversionName=(.*)/),
    versionCode: number(/\bversionCode=(\d+)/),
    lastUpdateTime: value(/\blastUpdateTime=(.*)/),
    ownUid: uid >= 10_000 && !block.includes("sharedUser=") ? uid : undefined,
    permissions: requested.match(/(?<=^\s*)\w+(\.\w+)+/gm) ?? [],
  };
}

/** Reads `getprop`. */
export function parseGetprop(text: string): Map<string, string> {
  return new Map([...text.matchAll(/^\[(.+?)\]: \[(.*)\]/gm)].map(([, name = "", value = ""]) => [name, value]));
}
